package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.internal.config.ConfigLog;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.protocol.internal.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Every topic of one namespace, with its settings.
 *
 * @param pools those whose topics must exist from the start; the built-in ones are added
 * @param mailboxes the partitions that their topics start with
 */
public record TopicPlan(Layout layout, Set<String> pools, int mailboxes) {
  public static final int REPLICAS = 3;
  public static final int DEFAULT_SHARDS = 8;

  /** A pool's topic starts with this many mailboxes. */
  public static final int FIRST_MAILBOXES = 8;

  /** The name of the shards' state store. */
  public static final String STORE = "shard";

  /** A broker's default, which Sheaf's limits are made for. A topic may allow more. */
  static final int MESSAGE_BYTES = 1_048_588;

  private static final Map<String, String> SIZE =
      Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(MESSAGE_BYTES));

  /** Stamped by the broker, so that no client's clock moves a deadline or an expiry. */
  private static final Map<String, String> LOG =
      plus(
          SIZE,
          Map.of(
              TopicConfig.CLEANUP_POLICY_CONFIG,
              "delete",
              TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
              "LogAppendTime"));

  /** For input that must not expire. {@link BacklogTrimmer} deletes what has been read. */
  private static final Map<String, String> WORK =
      plus(
          LOG,
          Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1", TopicConfig.RETENTION_BYTES_CONFIG, "-1"));

  private static final Map<String, String> SMALL_SEGMENTS =
      Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(64 << 20));

  /**
   * For the bulky topics that only the service reads. The broker compresses them, so that no stream
   * thread has to.
   */
  private static final Map<String, String> COMPRESSED =
      plus(SMALL_SEGMENTS, Map.of(TopicConfig.COMPRESSION_TYPE_CONFIG, "zstd"));

  /** For topics of many small jobs. Workers read one, and this codec also runs as plain Java. */
  private static final Map<String, String> LZ4 = Map.of(TopicConfig.COMPRESSION_TYPE_CONFIG, "lz4");

  /** For messages that are worthless after a minute. */
  private static final Map<String, String> BRIEF =
      plus(
          SMALL_SEGMENTS,
          Map.of(
              TopicConfig.RETENTION_MS_CONFIG, "600000", TopicConfig.SEGMENT_MS_CONFIG, "600000"));

  private static final Map<String, String> MONTH =
      Map.of(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(Duration.ofDays(30).toMillis()));

  /**
   * A direct topic holds the only copy of its jobs, and only its readers know what they have read.
   */
  private static final Map<String, String> KEPT = Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1");

  private static final int CHUNK_PARTITIONS = 4;

  /**
   * A tombstone is too small to make a log dirty enough for the cleaner, so the lag has to force a
   * compaction. Each one copies all live chunks, which is why it is not shorter.
   */
  private static final Map<String, String> SOON_COMPACTED =
      plus(
          SMALL_SEGMENTS,
          Map.of(
              TopicConfig.SEGMENT_MS_CONFIG, "600000",
              TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, "900000",
              TopicConfig.DELETE_RETENTION_MS_CONFIG, "3600000"));

  public TopicPlan {
    pools = new TreeSet<>(pools);
    pools.addAll(List.of(Topics.DEFAULT_POOL, Topics.HTTP_POOL));
    pools.forEach(pool -> Topics.checkPart("pool", pool));
    if (mailboxes < 1) {
      throw new IllegalArgumentException("mailboxes must be 1 or more, not " + mailboxes);
    }
  }

  public TopicPlan(Layout layout) {
    this(layout, Set.of(), FIRST_MAILBOXES);
  }

  public List<TopicSpec> topics() {
    return Stream.concat(
            essentialTopics().stream(), Stream.of(chunks(), config(layout.topics()), sources()))
        .toList();
  }

  /** Those without which the service cannot run. */
  public List<TopicSpec> essentialTopics() {
    Topics topics = layout.topics();
    int shards = layout.shards();
    List<TopicSpec> specs =
        new ArrayList<>(
            List.of(
                new TopicSpec(topics.enqueue(), shards, false, WORK, SMALL_SEGMENTS),
                new TopicSpec(topics.routed(), shards, true, WORK, COMPRESSED),
                new TopicSpec(topics.results(), shards, true, WORK, plus(SMALL_SEGMENTS, LZ4)),
                new TopicSpec(
                    changelog(topics),
                    shards,
                    true,
                    plus(SIZE, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact")),
                    COMPRESSED),
                new TopicSpec(topics.commands(), shards, true, LOG, BRIEF),
                new TopicSpec(topics.replies(), shards, true, LOG, BRIEF),
                new TopicSpec(topics.grants(), shards, true, LOG, BRIEF),
                new TopicSpec(topics.offers(), 1, true, LOG, BRIEF),
                new TopicSpec(topics.leases(), 1, true, LOG, BRIEF),
                new TopicSpec(topics.rejected(), 1, false, LOG, MONTH),
                new TopicSpec(topics.dead(), 1, false, SIZE, MONTH)));
    pools.forEach(name -> specs.add(pool(name, mailboxes)));
    new TreeSet<>(layout.directQueues()).forEach(queue -> specs.add(direct(queue)));
    return specs;
  }

  public TopicSpec pool(String name, int partitions) {
    return new TopicSpec(layout.topics().batches(name), partitions, false, LOG, plus(BRIEF, LZ4));
  }

  public TopicSpec direct(String queue) {
    return new TopicSpec(layout.topics().direct(queue), layout.shards(), false, LOG, KEPT);
  }

  /** The plan for the topic of this name, or else that of a pool, with so many partitions. */
  TopicSpec topic(String name, int partitions) {
    TopicSpec like =
        topics().stream()
            .filter(spec -> spec.name().equals(name))
            .findAny()
            .orElseGet(() -> pool(Topics.DEFAULT_POOL, partitions));
    return new TopicSpec(name, partitions, like.onePerShard(), like.required(), like.initial());
  }

  /** Only large payloads need it. */
  public TopicSpec chunks() {
    return new TopicSpec(
        layout.topics().chunks(),
        CHUNK_PARTITIONS,
        false,
        plus(LOG, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact")),
        SOON_COMPACTED);
  }

  /**
   * Only a configuration needs it. The lag keeps the cleaner from removing an entry that a reader
   * has yet to meet, in favour of one beyond the offset at which that reader stops.
   */
  public static TopicSpec config(Topics topics) {
    return new TopicSpec(
        ConfigLog.topic(topics),
        1,
        false,
        plus(SIZE, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact")),
        Map.of(
            TopicConfig.SEGMENT_BYTES_CONFIG,
            String.valueOf(16 << 20),
            TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
            "600000"));
  }

  /** Only sources need it. It is read whole, so it is compacted soon. */
  public TopicSpec sources() {
    return new TopicSpec(
        layout.topics().sources(),
        1,
        false,
        plus(LOG, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact")),
        SOON_COMPACTED);
  }

  /** The group whose offsets say how far the chunk topic has been searched for orphans. */
  public static String sweeperGroup(Topics topics) {
    return topics.namespace() + ".sweeper";
  }

  public static String changelog(Topics topics) {
    return topics.service() + "-" + STORE + "-changelog";
  }

  private static Map<String, String> plus(Map<String, String> base, Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(base);
    all.putAll(more);
    return all;
  }
}
