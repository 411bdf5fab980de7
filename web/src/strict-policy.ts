// Imported before any schema is made: the page's policy forbids eval, which zod would try.
import { config } from 'zod';

config({ jitless: true });
