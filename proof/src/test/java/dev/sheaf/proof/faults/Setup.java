package dev.sheaf.proof.faults;

/**
 * The size of a cluster under test.
 *
 * @param lists contributions in each record of the load; each adds 800 items a second
 * @param abortCheckMs how often a broker looks for the transactions that dead instances left open
 */
record Setup(int brokers, int workers, int lists, int abortCheckMs, int standbys) {
  /** Light enough for a busy CI machine, and with less waiting for Kafka. Not for timing. */
  static final Setup SHORT = new Setup(1, 2, 1, 1_000, 0);

  /** These keep Kafka's default: the embedded broker's would flatter the time to recover. */
  static final Setup ONE_BROKER = new Setup(1, 4, 3, 10_000, 0);

  static final Setup THREE_BROKERS = new Setup(3, 4, 3, 10_000, 0);
  static final Setup STANDBY = new Setup(1, 4, 3, 10_000, 1);

  /** 32,000 items a second, of which no history is kept. */
  static final Setup SOAK = new Setup(1, 5, 40, 10_000, 1);

  /** With two workers, a cut would time how slowly the other clears the whole load. */
  static final Setup SANDBOXED = new Setup(1, 4, 1, 10_000, 0);

  boolean keepsHistory() {
    return !equals(SOAK);
  }
}
