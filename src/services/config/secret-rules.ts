// The one rule for what is a secret, whether it stands in the environment, in an env file or in a CI log.

const SECRET_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(^|_)(PASS|PAT|DSN|SALT|AUTH)|_PWD|_PW)(_|$)/i;
/** A path or a plain address says where a secret is, as in KEY_FILE and TOKEN_URL, and is none itself. */
const LOCATION = /^(~|\.{0,2}|[a-z]:)[/\\][\w.@ -]*([/\\][\w.@ -]*)*$|^https?:\/\/[a-z\d.:-]+[a-z\d./_-]*$/;
/** Base64 may start with a slash too. */
const BASE64 = /^(?=.*\d)(?=.*[A-Z])[A-Za-z\d/]{32,}$/;
const PASSWORD_IN_ADDRESS = /(?<=:\/\/[^/\s:@]{0,200}:)[^/\s@]+(?=@)/g;
/** Credentials that show what they are, under any name and in any text. */
const CREDENTIALS = [
  /\b(gh[pousr]_|github_pat_|gl[a-z]{2,4}-|xox[abp]-|sk-|[sr]k_(live|test)_|npm_|pypi-Ag|hf_|AIza|A[KS]IA)(?=[\w-]*[A-Z\d])[\w-]{16,}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/g,
  /(?<=authorization: (bearer|basic|token) )\S+/gi,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?-----END [A-Z ]*PRIVATE KEY-----/g,
  PASSWORD_IN_ADDRESS,
];
/** A webhook's address, with a token of mixed case and digits in its path or query. */
const WEBHOOK = /^https?:\/\/[^/\s]+\/(\S*[/=])?(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])\w{5,}/;
/** A value with a long run of letters and digits. Ids of commits look the same, and are excepted. */
const RANDOM =
  /^(?!([\da-f]{40}|[\da-f]{64})$)([\w+=-][\w+/=-]*?)?(?=[a-z\d+=]*\d)(?=[a-z\d+=]*[a-z])[a-z\d+=]{16}[\w+/=-]*$/i;
const MAX_RANDOM_CHARACTERS = 500;

/** One word or number, or the name of a setting, such as "core.hooksPath". */
const COMMON_WORD = /^([A-Z]?[a-z]{1,12}|\d{1,8}|[a-z]{1,12}\.[a-z][a-zA-Z]{1,15})$/;
const WORD = /^(([A-Z]?[a-z]{1,12}|[A-Z]{1,12})\d{0,4}|\d{1,8})$/;
const TEST_WORD = /^(test(ing)?|dummy|fake|mock|example|sample|placeholder|dev|development|not|change(me)?|your)\d*$/i;
/** These say only what the value stands for, as in "my-api-key". */
const LABEL = /^(my|some|api|secret|token|key|pass(word)?)?\d*$/i;

function isSecret(name: string, value: string): boolean {
  if (SECRET_NAME.test(name) && (!LOCATION.test(value) || BASE64.test(value))) return true;
  return WEBHOOK.test(value) || (value.length <= MAX_RANDOM_CHARACTERS && RANDOM.test(value));
}

/** The parts of a variable's value that are secret. */
export function secretsIn(name: string, value: string): string[] {
  const passwords = value.match(PASSWORD_IN_ADDRESS) ?? [];
  if (passwords.length > 0 && passwords.every(isPlainValue)) return passwords;
  const credentials = CREDENTIALS.flatMap((pattern) => value.match(pattern) ?? []);
  return isSecret(name, value) ? [value, ...credentials] : credentials;
}

/** Such as "postgres", "test-token" or "not-a-real-key-1". Code and prose use such values too. */
export function isPlainValue(value: string): boolean {
  if (COMMON_WORD.test(value)) return true;
  const words = value.split(/[-_. ]/);
  const saysSo = words.some((word) => TEST_WORD.test(word)) || words.every((word) => LABEL.test(word));
  return saysSo && words.every((word) => WORD.test(word));
}

/** For text from another machine, whose variables Hive does not have. */
export function hideUnknownSecrets(text: string): string {
  // Only names in capitals count, as `env` and `set -x` print them, since the code in a trace must stay readable.
  return CREDENTIALS.reduce((hidden, pattern) => hidden.replace(pattern, '[secret]'), text).replace(
    /\b([A-Z][A-Z\d_]{0,100})(["']?(?:=|: )["']?)([^\s"']{8,})/g,
    (whole, name: string, sign: string, value: string) => (isSecret(name, value) ? `${name}${sign}[secret]` : whole),
  );
}

/**
 * The forms in which a program prints a secret in an address, in JSON or in a header. Inside longer Base64, its
 * characters depend on where it starts, and those at its ends on its neighbours.
 */
export function encodingsOf(secret: string): string[] {
  const base64 = [0, 1, 2].map((shift) => {
    const bytes = Buffer.from(' '.repeat(shift) + secret);
    return bytes.toString('base64').slice(shift && shift + 1, Math.floor((bytes.length * 4) / 3));
  });
  return [encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), ...base64];
}
