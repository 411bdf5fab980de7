export const INTENTS = ['coding', 'refactor', 'review', 'planning', 'architecture', 'research'] as const;

export type Intent = (typeof INTENTS)[number];

export interface IntentReading {
  intent: Intent;
  /** From 0 to 1: how one-sided the keywords were. It is no probability. */
  confidence: number;
  keywords: string[];
}

/** Verbs count only where they give an order; topics count anywhere, and for less. */
const VOCABULARY: Record<Intent, { verbs: string; topics: string }> = {
  coding: {
    verbs:
      'implement|fix|add|make|build|create|write|remove|delete|update|change|support|handle|replace|upgrade|bump|' +
      'migrate|port|convert|patch|resolve|repair|correct|address|apply|optimi[sz]e|improve|speed up|enable|disable|' +
      'use|set|let|allow|ensure|prevent|stop|return|show(?! me)|harden|wire|integrate|secure|rewrite|document|debug|' +
      '实现|修复|修改|修正|添加|增加|新增|编写|创建|开发|删除|更新|升级|支持|优化|解决|改|写|让|把|给',
    topics: '',
  },
  refactor: {
    verbs:
      'refactor|rename|restructure|simplify|extract|clean ?up|tidy|reorgani[sz]e|split|move|重构|重命名|简化|整理|拆分',
    topics: '',
  },
  review: {
    verbs:
      'review|code review|audit|inspect|critique|assess|look over|check (?:if|whether)|(?:find|look for) (?:the |any )?(?:bugs?|problems|issues|mistakes|flaws)|审查|评审|审核|审计|检查|代码审查',
    topics: 'security|vulnerabilit(?:y|ies)|安全|漏洞',
  },
  planning: {
    verbs: 'plan|outline|break down|estimate|prioriti[sz]e|propose|规划|计划|制定',
    topics: 'plan|roadmap|milestones?|strategy|计划|路线图|里程碑',
  },
  architecture: {
    verbs: 'design|architect|设计',
    topics: 'architecture|scalable|microservices?|system design|架构|微服务|可扩展',
  },
  research: {
    verbs:
      'research|investigate|compare|explain|analy[sz]e|evaluate|explore|summari[sz]e|describe|find out|' +
      'tell me|what|why|how|which|where|who|调研|研究|调查|比较|对比|解释|分析|评估|为什么|什么是|如何|怎么',
    topics: 'alternatives|trade-?offs?|pros and cons|优缺点|区别',
  },
};

const QUESTIONS: Intent[] = ['review', 'planning', 'architecture', 'research'];
const CHANGES: Intent[] = ['refactor', 'coding'];
const READ_CHARACTERS = 2000;

const CLAUSE_BREAK = /[.!?;:,](?:\s|$)|[\n。！？；：，、]|\b(?:and|then)\b|并且?|然后|以及|和|再/i;
/** "The add and remove functions" names code, whereas "the fix and add handlers" may well give an order. */
const PAIRED_NAMES =
  /\bthe (?:add|create|insert|get|read|open|start|enable)(?:, \w+)*,? and \w+ (?=(?:functions|methods|commands|endpoints|handlers|operations|buttons)\b)/gi;
const COURTESY =
  /^(?:[\s#*>-]|please\b|also\b|now\b|(?:can|could|would) you\b|help me\b|let's\b|请你?|帮我|帮忙|麻烦)+/i;
/** "Write a plan" asks for a plan, and "对 X 进行审查" for a review, whatever the first word is. */
const WRAPPER =
  /^(?:(?:write|make|create|draft|do|give me) an? (?=(?:plan|review|code review|audit)(?: (?:for|of|to)\b|$))|对.{1,30}?(?:进行|做))/i;
/** A word that goes on as a path, a call or an identifier is a name, not a verb. */
const WORD_END = String.raw`(?:(?<=\p{Script=Han})|(?![\w(/-]|\.\w))`;
/**
 * "Audit log misses deletions" reports a fault, although it starts like an order. An order goes on with an article, a
 * preposition or the like; a report goes on with a noun and then its verb.
 */
const COMPLAINT =
  /^\S+ (?!(?:the|an?|this|that|these|those|my|our|all|every|if|whether|why|how|what|which|where|for|out|me|over|down)\b)(?:\S+ ){1,2}(?:(?:is|are|was|were|has|have|do|does|did|can|should|will|won)(?:n?'t|not)?\b|[a-z]+s(?<!ss) (?!(?:and|or|for|of|in|to|with|from|across|between|versus|vs)\b)\S|(?:crashes|fails|throws|hangs)\b)/i;
/** These ask only with a question mark, unlike in "Do the migration". */
const QUESTION_OPENING = /^(?:does|do|did|is|are|was|were|has|have|can|could|will|would|should|when|any)(?:n't)?(?= )/i;
/** These ask without one, unlike "Is slow on Windows" and "Does not work". */
const UNMARKED_QUESTION =
  /^(?:(?:is|are)(?= (?:this|it|there|these)\b)|does(?= (?!not\b)\S+ (?:support|handle|work|have)\b))/i;

/** These ask after a lead-in, as in "It loops. Why?" and "Read a.py and tell me if it is safe". */
const LATE_QUESTION = /(?<=[.,;] )why(?=\?$)|(?<=\band )tell me(?= (?:if|whether|why|what|how)\b)/i;

export function asksForAnswer(intent: Intent): boolean {
  return QUESTIONS.includes(intent);
}

function ordersFor(intent: Intent, clauses: string[]): string[] {
  const order = new RegExp(`^(?:${VOCABULARY[intent].verbs})${WORD_END}`, 'iu');
  return clauses.flatMap((clause) => clause.match(order)?.[0] ?? []);
}

function topicsOf(intent: Intent, text: string): string[] {
  const { topics } = VOCABULARY[intent];
  const wordStart = String.raw`(?:(?=\p{Script=Han})|(?<![\w./-]))`;
  return topics ? (text.match(new RegExp(`${wordStart}(?:${topics})${WORD_END}`, 'giu')) ?? []) : [];
}

/** The word that makes the first sentence a question, which may follow a lead-in such as "In time.py,". */
function questionWordOf(text: string): string | undefined {
  const asked = text.match(/^(?:[^\n.!?]|\.\S)*\?(?=\s|$)/)?.[0] ?? '';
  // "Can you do X?" is an order.
  if (/\b(?:can|could|will|would) you\b/i.test(asked)) return undefined;
  const openings = asked.split(/[,:;] /).flatMap((part) => part.replace(COURTESY, '').match(QUESTION_OPENING) ?? []);
  return (openings[0] ?? (text.match(UNMARKED_QUESTION) ?? text.match(LATE_QUESTION))?.[0])?.toLowerCase();
}

/** Any order to change something outweighs every question, since a change is the stricter thing to check. */
export function readIntent(task: string): IntentReading {
  const text = task
    .slice(0, READ_CHARACTERS)
    .replace(/```[^`]*```|`[^`]*`|"[^"]*"/g, ' ')
    .replace(PAIRED_NAMES, 'the ');
  const clauses = text.split(CLAUSE_BREAK).map((clause) => clause.replace(COURTESY, '').replace(WRAPPER, '').trim());
  const opening = clauses.filter(Boolean).slice(0, 1);
  const asking = opening.filter(
    (clause) => /^(?:what|why|how|which|where|check)\b/i.test(clause) || !COMPLAINT.test(clause),
  );
  const readings = [...CHANGES, ...QUESTIONS].map((intent) => {
    const orders = ordersFor(intent, asksForAnswer(intent) ? asking : clauses);
    const topics = orders.length > 0 ? topicsOf(intent, text) : [];
    return { intent, keywords: [...orders, ...topics], weight: orders.length * 2 + topics.length };
  });

  const chosen = readings.find(({ weight }) => weight > 0);
  const question = questionWordOf(text.trim());
  if (!chosen && question) return { intent: 'research', confidence: 0.75, keywords: [question] };
  if (!chosen) return { intent: 'coding', confidence: 0.5, keywords: [] };
  const total = readings.reduce((sum, { weight }) => sum + weight, 0);
  return {
    intent: chosen.intent,
    confidence: Math.round(50 + (50 * chosen.weight) / (total + 1)) / 100,
    keywords: [...new Set(chosen.keywords.map((keyword) => keyword.toLowerCase()))],
  };
}
