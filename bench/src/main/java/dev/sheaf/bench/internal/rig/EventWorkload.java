package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.worker.Worker;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Enqueues of about 1 KB, as an application would send them. Each has one event of a dozen fields
 * and a timestamp, a trace context, and one of 100,000 users drawn with Zipf's law. A user belongs
 * to one of 1,000 tenants. No two events are alike, and an item's number decides all of its bytes.
 */
public final class EventWorkload implements Workload.Listed {
  public static final int USERS = 100_000;
  public static final int TENANTS = 1_000;

  /** The payload. Those of one user fold together. */
  public record Activity(String user, List<Event> events) {}

  /** Something that a user did. */
  public record Event(
      int number,
      String at,
      String id,
      String action,
      String url,
      String agent,
      String title,
      String comment,
      double amount,
      int quantity,
      boolean gift,
      String city,
      List<String> tags) {}

  private static final int LIMIT = 100;
  private static final HexFormat HEX = HexFormat.of();
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final List<String> ACTIONS = List.of("view", "review", "order", "return");
  private static final List<String> CITIES =
      List.of("Lagos", "São Paulo", "Osaka", "Kraków", "Leeds", "Denver", "Pune", "Perth");
  private static final BatchKind<Activity, Event> KIND =
      JobKind.of("activity", Activity.class)
          .queue("activity")
          .batch(".events", Event.class)
          .limit(LIMIT)
          .maxDelay(Duration.ofSeconds(1));

  /** Keeps every item's number at ten digits, and so at one place in the text. */
  private static final int FIRST_NUMBER = 1_000_000_000;

  /** Made up, and as many as ordinary text uses, so that it compresses no better than that. */
  private final List<String> words =
      IntStream.range(0, 5_000).mapToObj(EventWorkload::word).toList();

  /** For each rank, the sum of 1/n up to it. */
  private final double[] harmonics = new double[USERS];

  private final int userAt;
  private final int numberAt;

  public EventWorkload() {
    Arrays.setAll(harmonics, rank -> 1.0 / (rank + 1));
    Arrays.parallelPrefix(harmonics, Double::sum);
    String text = new String(text(0), StandardCharsets.ISO_8859_1);
    userAt = text.indexOf("user-");
    numberAt = text.indexOf(String.valueOf(FIRST_NUMBER), userAt);
  }

  @Override
  public int limit() {
    return LIMIT;
  }

  /** Most users' batches end by their delay, whatever the count. */
  @Override
  public int evenCount(int items) {
    return items;
  }

  @Override
  public byte[] text(int item) {
    SplittableRandom random = new SplittableRandom(item);
    return enqueue(item, zipf(random, USERS), random).toJson().getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public byte[] probe(int item) {
    return enqueue(item, USERS, new SplittableRandom(item))
        .toJson()
        .getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public Worker.Builder tallying(Worker.Builder worker, Tally tally) {
    return worker.handle(KIND, batch -> tally(batch.values(), tally));
  }

  @Override
  public int itemIn(byte[] text) {
    return Integer.parseInt(new String(text, numberAt, 10, StandardCharsets.US_ASCII))
        - FIRST_NUMBER;
  }

  @Override
  public byte[] keyIn(byte[] text) {
    return Arrays.copyOfRange(text, userAt, userAt + "user-".length() + 8);
  }

  @Override
  public String list() {
    return "events";
  }

  @Override
  public void tally(byte[] payload, Tally tally) {
    tally(Listed.bind(payload, Activity.class).events(), tally);
  }

  private static void tally(List<Event> events, Tally tally) {
    events.forEach(event -> tally.see(event.number() - FIRST_NUMBER));
  }

  private Enqueue enqueue(int item, int user, SplittableRandom random) {
    Event event =
        new Event(
            FIRST_NUMBER + item,
            START.plusNanos(item * 50_000L + 1_000).toString(),
            new UUID(random.nextLong(), random.nextLong()).toString(),
            ACTIONS.get(random.nextInt(ACTIONS.size())),
            "https://shop.example/" + prose(random, 4, "/") + "?ref=" + hex(random),
            "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/" + random.nextInt(120, 150),
            prose(random, 6, " "),
            prose(random, 24, " ") + ".\n\"" + prose(random, 20, " ") + "\"",
            random.nextInt(100_000) / 100.0,
            random.nextInt(1, 10),
            random.nextBoolean(),
            CITIES.get(random.nextInt(CITIES.size())),
            List.of(prose(random, 3, " ").split(" ", -1)));
    return KIND.job(new Activity("user-" + HEX.toHexDigits(user), List.of(event)))
        .tenant("tenant-" + (TENANTS + user % TENANTS))
        .traceparent("00-" + hex(random) + hex(random) + "-" + hex(random) + "-01");
  }

  /** One of the first {@code ranks}, each as likely as one over its place. */
  private int zipf(SplittableRandom random, int ranks) {
    int found = Arrays.binarySearch(harmonics, 0, ranks, random.nextDouble(harmonics[ranks - 1]));
    return found < 0 ? -found - 1 : found;
  }

  private String prose(SplittableRandom random, int count, String between) {
    return IntStream.range(0, count)
        .mapToObj(unused -> words.get(zipf(random, words.size())))
        .collect(Collectors.joining(between));
  }

  private static String hex(SplittableRandom random) {
    return HEX.toHexDigits(random.nextLong() | 1);
  }

  private static String word(int rank) {
    SplittableRandom random = new SplittableRandom(rank);
    return random
        .ints(random.nextInt(2, 10), 'a', 'z' + 1)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
