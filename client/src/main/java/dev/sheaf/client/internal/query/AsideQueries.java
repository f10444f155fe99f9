package dev.sheaf.client.internal.query;

import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists, replays and deletes the records that shards have set aside. Each call blocks. */
public final class AsideQueries {
  private final Channel channel;

  public AsideQueries(Channel channel) {
    this.channel = channel;
  }

  /** Shard by shard, and oldest first in each. It asks for more as the stream is read. */
  public Stream<AsideView> all() {
    return IntStream.range(0, channel.shards())
        .boxed()
        .flatMap(
            shard ->
                Stream.iterate(
                    page(shard, 0),
                    page -> !page.isEmpty(),
                    page -> page(shard, page.get(page.size() - 1).id().serial() + 1)))
        .flatMap(List::stream);
  }

  /** Whether there was such a record. Throws {@link ConflictException} if it fails again. */
  public boolean replay(JobId id) {
    return act(Command.Aside.Verb.REPLAY, id);
  }

  /** Whether there was such a record. */
  public boolean delete(JobId id) {
    return act(Command.Aside.Verb.DELETE, id);
  }

  private boolean act(Command.Aside.Verb verb, JobId id) {
    return JobQueries.ifThere(Answer.Done.class, ask(id.shard(), verb, id.serial())).isPresent();
  }

  private List<AsideView> page(int shard, long from) {
    return JobQueries.expect(Answer.AsideRecords.class, ask(shard, Command.Aside.Verb.LIST, from))
        .records();
  }

  private Answer ask(int shard, Command.Aside.Verb verb, long serial) {
    return Channel.await(channel.call(shard, new Command.Aside(verb, serial)));
  }
}
