package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.client.internal.chunk.BrokenPayloadException;
import dev.sheaf.client.internal.chunk.ChunkReader;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.worker.internal.work.PoolMember;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@link LargeFetches}, away from the threads that serve small jobs. */
final class FetchThread implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FetchThread.class);

  private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("fetch"));
  private final ChunkReader chunks;
  private final LargeFetches fetches;
  private final PoolMember member;

  FetchThread(KafkaClients kafka, LargeFetches fetches, PoolMember member) {
    this.chunks = new ChunkReader(kafka);
    this.fetches = fetches;
    this.member = member;
  }

  /** Call it with the member's lock held, and not after {@link #close}. */
  void beginNext() {
    LargeFetches.Fetch fetch = fetches.next(member.now());
    if (fetch != null) {
      thread.execute(() -> run(fetch));
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    chunks.close();
  }

  private void run(LargeFetches.Fetch fetch) {
    Mail.Leased job = fetch.leased();
    byte[] frame;
    try {
      frame =
          fetch
              .reader()
              .frame(
                  new Mail.Leased(
                      job.token(),
                      job.suspect(),
                      job.rank(),
                      chunks.withPayload(job.job()),
                      false,
                      0));
    } catch (BrokenPayloadException broken) {
      LOG.warn("Job {} is dead: {}", job.job().id(), broken.getMessage());
      member.change(() -> fetches.unfetched(fetch, broken.outcome(), member.now()));
      return;
    } catch (RuntimeException | Error e) {
      LOG.warn(
          "Handing back job {}, whose payload was not fetched: {}", job.job().id(), e.toString());
      member.change(() -> fetches.unfetched(fetch, null, member.now()));
      return;
    }
    member.change(() -> fetches.fetched(fetch, frame, member.now()));
  }
}
