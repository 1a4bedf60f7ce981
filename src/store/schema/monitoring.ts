export type MonitoringTables = Record<never, never>;
