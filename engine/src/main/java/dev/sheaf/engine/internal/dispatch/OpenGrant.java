package dev.sheaf.engine.internal.dispatch;

/** A grant that still counts against a shard's offer, a worker's work request, or both. */
record OpenGrant(long id, ShardBook shard, String queue, Lane lane, int count, long issuedAt) {
  /** {@code lateMs} is how much longer than usual its answer takes to be read. */
  boolean isExpired(long now, long lateMs) {
    return now - issuedAt > Grant.EXPIRY_MS + lateMs || now < issuedAt;
  }
}
