package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.Census;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Stage;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a shard once a {@link Census} has found its local copy sound. If it has not, a tick throws
 * {@link StaleCopyException}, with nothing stored or sent.
 */
public final class StartingShard implements Stage {
  private static final Logger LOG = LoggerFactory.getLogger(StartingShard.class);

  /**
   * The copies that one process has thrown away, so that it can recognise their freshly restored
   * replacements.
   */
  public static final class Discards {
    private final Map<Integer, byte[]> fingerprints = new ConcurrentHashMap<>();
  }

  /** A mark on the local copy, which goes only when the copy is wiped. */
  public interface Mark {
    boolean isSet();

    void set();
  }

  private final ShardSetting setting;
  private final Mark condemned;
  private final Discards discards;
  private final byte[] fingerprint;
  private final Census census;
  private @Nullable Shard shard;

  public StartingShard(ShardSetting setting, Discards discards, Mark condemned) {
    this.setting = setting;
    this.condemned = condemned;
    this.discards = discards;
    fingerprint = Census.fingerprint(setting.store());
    // The copy is trusted only if it was wiped and restored with nothing changed since. A runtime
    // that fails at the wrong moment may not have wiped it. And if the shard has run elsewhere
    // meanwhile, the new copy may itself have missed a deletion.
    boolean restored =
        !condemned.isSet()
            && Arrays.equals(discards.fingerprints.get(setting.number()), fingerprint);
    census = new Census(setting.store(), setting.layout().shards(), restored);
  }

  /** Null until it has started. */
  public @Nullable Shard shard() {
    return shard;
  }

  @Override
  public boolean isStarted() {
    return shard != null;
  }

  @Override
  public void receive(Input input, long now) {
    requireNonNull(shard, "a shard got a record before it had started").receive(input, now);
  }

  @Override
  public boolean tick(long now) {
    if (shard != null) {
      return shard.tick(now);
    }
    Census.Finding finding = census.advance();
    if (finding == Census.Finding.DOUBTFUL) {
      LOG.warn(
          "Restoring shard {} from Kafka: its local copy may have missed a deletion, or is from release 0.1.0",
          setting.number());
      condemned.set();
      discards.fingerprints.put(setting.number(), fingerprint);
      setting.events().copyDiscarded();
      throw new StaleCopyException(setting.number());
    }
    if (finding == Census.Finding.SOUND) {
      discards.fingerprints.remove(setting.number());
      shard = new Shard(setting, now);
      // It reads its tenants in ticks, and its first figures would lack them.
      shard.tick(now);
    }
    return shard != null;
  }

  @Override
  public void beforeCommit(long now) {
    if (shard != null) {
      shard.beforeCommit(now);
    }
  }

  @Override
  public void close() {
    if (shard != null) {
      shard.close();
    }
  }
}
