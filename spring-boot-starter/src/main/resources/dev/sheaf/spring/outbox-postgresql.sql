-- Sheaf's outbox, for PostgreSQL 13 or newer. A writer gives only "enqueue".
CREATE TABLE IF NOT EXISTS sheaf_outbox (
  -- Rows are sent in this order, so its sequence must keep the default CACHE 1.
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- The enqueue's JSON.
  enqueue text NOT NULL,
  -- Used unless the enqueue has its own.
  idempotency_key uuid NOT NULL DEFAULT gen_random_uuid(),
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- Why the relay refused the row. Set it to NULL to have the row tried again.
  error text
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);

CREATE INDEX IF NOT EXISTS sheaf_outbox_refused ON sheaf_outbox (id) WHERE error IS NOT NULL;
