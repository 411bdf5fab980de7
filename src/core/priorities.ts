export const PRIORITIES = ['low', 'normal', 'high'] as const;
