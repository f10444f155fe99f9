package dev.sheaf.streamapp.internal.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Makes all the shards of a process share one budget of off-heap memory. */
public final class RocksBudget implements RocksDBConfigSetter {
  /** For blocks, indexes, filters and write buffers together. */
  private static final long TOTAL_BYTES = 256L << 20;

  private static final Cache CACHE;
  private static final WriteBufferManager WRITE_BUFFERS;

  static {
    RocksLibrary.load();
    CACHE = new LRUCache(TOTAL_BYTES, -1, false, 0.2);
    WRITE_BUFFERS = new WriteBufferManager(TOTAL_BYTES / 2, CACHE);
  }

  @Override
  public void setConfig(String store, Options options, Map<String, Object> configs) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    table.setBlockCache(CACHE);
    table.setCacheIndexAndFilterBlocks(true);
    table.setCacheIndexAndFilterBlocksWithHighPriority(true);
    options.setTableFormatConfig(table);
    options.setWriteBufferManager(WRITE_BUFFERS);
    options.setWriteBufferSize(8L << 20);
    options.setCompactionStyle(CompactionStyle.LEVEL);
    options.setMaxBytesForLevelBase(64L << 20);
    options.setTargetFileSizeBase(16L << 20);
  }

  /** The shared objects live as long as the process. */
  @Override
  public void close(String store, Options options) {}
}
