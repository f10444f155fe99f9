package dev.sheaf.worker.internal.work;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.worker.internal.slots.Bookkeeping;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a pool's topic for one member of its consumer group, on a thread of its own so that a long
 * job causes no rebalance. It reads every partition that it is given, and names one of them as the
 * mailbox to which shards should write this member's jobs.
 */
final class Mailbox implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);
  private static final Duration BRIEF = Duration.ofSeconds(2);

  private final KafkaClients kafka;
  private final Bookkeeping books;
  private final PoolMember member;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final NavigableSet<Integer> owned = new TreeSet<>();
  private final Thread thread;
  private int mailbox = WorkRequest.NO_MAILBOX;
  private Map<TopicPartition, OffsetAndMetadata> readEarlier = Map.of();
  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private volatile boolean closed;

  Mailbox(KafkaClients kafka, String pool, Bookkeeping books, PoolMember member) {
    this.kafka = kafka;
    this.books = books;
    this.member = member;
    // The short metadata age finds a new topic or partition soon. The classic protocol allows the
    // short session, after which a dead worker's mail is handed back.
    consumer =
        kafka.consumer(
            Map.of(
                "session.timeout.ms",
                6_000,
                "heartbeat.interval.ms",
                500,
                "metadata.max.age.ms",
                1_000),
            Map.of(
                "group.id",
                kafka.topics().workerGroup(pool),
                "group.protocol",
                "classic",
                "partition.assignment.strategy",
                MailboxAssignor.class.getName()));
    consumer.subscribe(List.of(kafka.topics().batches(pool)), new Assignment());
    thread = Threads.named("mailbox").newThread(this::read);
  }

  void start() {
    thread.start();
  }

  @Override
  public void close() {
    closed = true;
    Threads.join(thread, BRIEF.multipliedBy(3));
  }

  private void read() {
    try {
      long committedAt = System.nanoTime();
      while (!closed) {
        deliver(consumer.poll(Duration.ofMillis(100)));
        if (System.nanoTime() - committedAt > TimeUnit.SECONDS.toNanos(1)) {
          committedAt = System.nanoTime();
          commit();
        }
      }
    } catch (KafkaException e) {
      member.fail(kafka.explain(e));
    } catch (Throwable thrown) {
      member.fail(Crash.of(thrown));
    } finally {
      KafkaClients.close(consumer, BRIEF);
    }
  }

  /**
   * Mail of a newer format stops the mailbox. The rest of its poll is still passed on: leaving the
   * group commits the whole poll, so no one else will read it.
   */
  private void deliver(ConsumerRecords<byte[], byte[]> records) {
    List<Mail> mail = new ArrayList<>();
    NewerFormatException newer = null;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        decode(record, mail);
      } catch (NewerFormatException e) {
        newer = e;
      }
    }
    if (!mail.isEmpty()) {
      // One change for the whole poll, so that a handler starts on the earliest deadline in it.
      member.change(() -> mail.forEach(letter -> books.receive(letter, member.now())));
    }
    if (newer != null) {
      throw new SheafException(String.valueOf(newer.getMessage()), newer);
    }
  }

  /**
   * How far each partition is read. Unlike the records' offsets, that passes transaction markers.
   */
  private Map<TopicPartition, OffsetAndMetadata> positions() {
    Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
    for (TopicPartition partition : consumer.assignment()) {
      try {
        positions.put(
            partition, new OffsetAndMetadata(consumer.position(partition, Duration.ZERO)));
      } catch (TimeoutException e) {
        LOG.debug(
            "The position in {} is being looked up; a later commit will have it", partition, e);
      }
    }
    return positions;
  }

  /**
   * Commits what was read a second ago, which leaves the worker time to confirm those jobs. If it
   * died after a commit and before that, no one would read the mail again, and the jobs would wait
   * for the long term of an unconfirmed lease.
   */
  private void commit() {
    Map<TopicPartition, OffsetAndMetadata> due = readEarlier;
    readEarlier = positions();
    if (!due.isEmpty() && !due.equals(committed)) {
      consumer.commitAsync(due, (unused, failure) -> committed = failure == null ? due : Map.of());
    }
  }

  private void decode(ConsumerRecord<byte[], byte[]> record, List<Mail> mail) {
    try {
      mail.add(Mail.decode(record.value(), process -> process == books.process()));
    } catch (MalformedException e) {
      LOG.warn(
          "Skipped offset {} of {}-{}: {}",
          record.offset(),
          record.topic(),
          record.partition(),
          e.getMessage());
    }
  }

  private final class Assignment implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      partitions.forEach(partition -> owned.add(partition.partition()));
      choose();
    }

    /** Commits, so that the next owner does not report what was taken here as unclaimed. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      onPartitionsLost(partitions);
      try {
        consumer.commitSync(BRIEF);
      } catch (KafkaException e) {
        LOG.debug("The next owner of {} will read some mail again", partitions, e);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      partitions.forEach(partition -> owned.remove(partition.partition()));
      readEarlier = Map.of();
      choose();
    }

    /** The lowest partition is the one that the sticky assignor takes away last. */
    private void choose() {
      if (!owned.contains(mailbox)) {
        mailbox = owned.isEmpty() ? WorkRequest.NO_MAILBOX : owned.first();
        member.change(() -> books.mailboxIs(mailbox, member.now()));
      }
    }
  }
}
