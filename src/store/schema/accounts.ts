/** Better Auth's dates are ISO 8601 text. */
interface Stamped {
  id: string;
  createdAt: string;
  updatedAt: string;
}

export const LINK_KINDS = ['first-admin', 'password', 'demo'] as const;

export interface AccountsTables {
  /** A way for the `name` in `staff` to sign in. Their roles stay there. */
  accounts: Stamped & { name: string; email: string; emailVerified: number };
  /** `password` is a salted scrypt hash. */
  credentials: Stamped & { userId: string; accountId: string; providerId: string; password: string };
  /** A `token` opens nothing without a signature, whose key is never written down. */
  sessions: Stamped & { userId: string; token: string; expiresAt: string };
  /** The first admin's has an empty `name`, and a demo's never expires. */
  staff_links: {
    hash: string;
    kind: (typeof LINK_KINDS)[number];
    name: string;
    issuer: string;
    expires: number | null;
  };
  /** The current protocol as it was written, with its comments. */
  protocol_texts: { study: string; text: string };
}
