package dev.sheaf.client.internal.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Scanned;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a search has come. Its caller holds it, so any instance can take the next step, and a
 * search that is abandoned costs nothing.
 *
 * @param total how many jobs there were at the start
 * @param places for each shard, the serial from which it goes on downwards, or {@link
 *     Answer#FINISHED}
 */
public record SearchCursor(long total, Scanned scanned, List<Long> places) {
  private static final int COUNTS = 5;

  static SearchCursor start(long total, int shards, List<Integer> searched) {
    List<Long> places = new ArrayList<>(Collections.nCopies(shards, Answer.FINISHED));
    searched.forEach(shard -> places.set(shard, Long.MAX_VALUE));
    return new SearchCursor(total, Scanned.NOTHING, places);
  }

  /** Reads what {@link #text} wrote. Throws {@link Refusal}. */
  public static SearchCursor parse(String text) {
    List<Long> all;
    try {
      all = Stream.of(text.split("\\.", -1)).map(number -> Long.parseLong(number, 36)).toList();
    } catch (NumberFormatException e) {
      throw foreign();
    }
    if (all.size() <= COUNTS) {
      throw foreign();
    }
    return new SearchCursor(
        all.get(0),
        new Scanned(all.get(1), all.get(2), all.get(3), all.get(4)),
        all.subList(COUNTS, all.size()));
  }

  static Refusal foreign() {
    return Refusal.of("cursor", "is not one that a search of this service gave");
  }

  /** Safe in a URL. */
  public String text() {
    return Stream.concat(
            Stream.of(total, scanned.jobs(), scanned.matched(), scanned.large(), scanned.failed()),
            places.stream())
        .map(number -> Long.toString(number, 36))
        .collect(Collectors.joining("."));
  }

  /** Says how far the search has come, and what it has met. */
  public ObjectNode putInto(ObjectNode json) {
    return json.put("cursor", isFinished() ? null : text())
        .put("progress", progress())
        .put("matched", scanned.matched())
        .put("scanned", scanned.jobs())
        .put("total", total)
        .put("large_payloads", scanned.large())
        .put("filter_errors", scanned.failed());
  }

  /** The shards that are furthest from the oldest jobs go next, so newer jobs are found sooner. */
  List<Integer> nextShards(int most) {
    return IntStream.range(0, places.size())
        .boxed()
        .filter(shard -> places.get(shard) != Answer.FINISHED)
        .sorted(Comparator.comparing(places::get, Comparator.<Long>reverseOrder()))
        .limit(most)
        .toList();
  }

  /** The cursor once a shard has done one more slice. */
  SearchCursor after(int shard, long next, @Nullable Scanned slice) {
    List<Long> moved = new ArrayList<>(places);
    moved.set(shard, next);
    return new SearchCursor(total, scanned.plus(slice), moved);
  }

  public boolean isFinished() {
    return places.stream().allMatch(place -> place == Answer.FINISHED);
  }

  /** From 0 to 1, which it is only at the end. An estimate, since jobs come and go. */
  public double progress() {
    return isFinished() ? 1 : Math.min(0.99, (double) scanned.jobs() / Math.max(1, total));
  }
}
