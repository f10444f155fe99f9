package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.engine.internal.stage.Store;

/** What one shard is given to run with. */
public record ShardSetting(
    int number, Layout layout, Store store, Outlet outlet, Events events, CacheBudget cache) {}
