package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.internal.slots.HeldLease;
import dev.sheaf.worker.internal.slots.LargeRoom;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives the large jobs of all of an instance's take streams their turns at one budget. A payload
 * counts from the start of its fetch until the last of it has left for its reader. Only one is
 * fetched at a time, since making its frame takes a few times its size. It does no I/O of its own.
 */
final class LargeFetches {
  /** Every stream offers the same room, so more may come than it holds. The rest go back. */
  private static final int MAX_WAITING = 4;

  /** A job whose payload is to be fetched, and made a frame by {@code reader}. */
  record Fetch(HttpWorkerSession session, Reader reader, StreamedJob job, Mail.Leased leased) {}

  private final LargeRoom room;
  private final NavigableMap<StreamedJob, Fetch> waiting = new TreeMap<>(HeldLease.BY_DEADLINE);

  /** {@code budget} is in bytes of payload. */
  LargeFetches(long budget) {
    this.room = new LargeRoom(budget, 1);
  }

  boolean hasRoom(long now) {
    return room.room(now) > 0;
  }

  /** Returns false if the job must go back. */
  boolean add(Fetch fetch, long now) {
    if (room.isPaused(now) || waiting.size() >= MAX_WAITING) {
      return false;
    }
    waiting.put(fetch.job, fetch);
    room.arrived(fetch.job);
    return true;
  }

  /** The fetch to begin now. Report its end to {@link #fetched} or {@link #unfetched}. */
  @Nullable Fetch next(long now) {
    Map.Entry<StreamedJob, Fetch> first = waiting.firstEntry();
    if (first == null || room.isPaused(now) || !room.fits(first.getKey())) {
      return null;
    }
    if (!first.getValue().session.fetchBegins(first.getKey(), now)) {
      return next(now);
    }
    room.admit(first.getKey());
    room.fetchBegins(first.getKey());
    return waiting.remove(first.getKey());
  }

  void fetched(Fetch fetch, byte[] frame, long now) {
    room.fetchEnded(fetch.job);
    if (!fetch.session.fetched(fetch.job, frame, now)) {
      room.left(fetch.job);
    }
  }

  /** {@code broken} is the outcome if the payload is proven lost; null hands the job back. */
  void unfetched(Fetch fetch, @Nullable Outcome broken, long now) {
    if (broken != null) {
      room.fetchEnded(fetch.job);
    } else {
      room.fetchFailed(fetch.job, now);
    }
    room.left(fetch.job);
    fetch.session.unfetched(fetch.job, broken);
  }

  boolean isFetching(StreamedJob job) {
    return room.isFetching(job);
  }

  /** Its stream keeps nothing of the job. A fetch that is under way holds its memory to its end. */
  void free(StreamedJob job) {
    if (!room.isFetching(job)) {
      waiting.remove(job);
      room.left(job);
    }
  }
}
