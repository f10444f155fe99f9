package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.List;

/** What the service says to an enqueue that wants a receipt, or to a {@link Command}. */
public sealed interface Answer {
  /** The {@code next} of a page or a tally that has reached the end. */
  long FINISHED = -1;

  void write(Out out);

  static Answer read(In in) {
    return switch (in.count()) {
      case 0 -> new Accepted(JobView.read(in), in.flag(), in.flag());
      case 1 -> new Refused(new Refusal(in.choice(Refusal.Kind.values()), in.text(), in.text()));
      case 2 -> new Found(JobView.read(in));
      case 3 -> new NotFound();
      case 4 -> new Done();
      case 5 -> new Conflict(in.text());
      case 6 -> new History(in.list(ErrorView::read));
      case 7 -> new Page(in.list(JobView::read), in.number());
      case 8 -> new Tally(in.number(), in.number(), in.number());
      case 9 -> Queues.read(in);
      case 10 -> new AsideRecords(in.list(AsideView::read));
      case 11 -> new Behind(in.number());
      default -> throw new MalformedException("unknown answer");
    };
  }

  /** A receipt. */
  record Accepted(JobView job, boolean folded, boolean duplicate) implements Answer {
    @Override
    public void write(Out out) {
      JobView.write(out.number(0), job);
      out.flag(folded).flag(duplicate);
    }
  }

  /** The enqueue went to the rejected topic. */
  record Refused(Refusal refusal) implements Answer {
    @Override
    public void write(Out out) {
      out.number(1).choice(refusal.kind()).text(refusal.field()).text(refusal.getMessage());
    }
  }

  /** The job, with its payload. */
  record Found(JobView job) implements Answer {
    @Override
    public void write(Out out) {
      JobView.write(out.number(2), job);
    }
  }

  /** No such job, or none in the state that the command needs. */
  record NotFound() implements Answer {
    @Override
    public void write(Out out) {
      out.number(3);
    }
  }

  /** The command took effect. */
  record Done() implements Answer {
    @Override
    public void write(Out out) {
      out.number(4);
    }
  }

  /** The command cannot apply, and nothing changed. */
  record Conflict(String message) implements Answer {
    @Override
    public void write(Out out) {
      out.number(5).text(message);
    }
  }

  /** A job's last errors, oldest first. */
  record History(List<ErrorView> errors) implements Answer {
    @Override
    public void write(Out out) {
      out.number(6).list(errors, ErrorView::write);
    }
  }

  /**
   * Every match before serial {@code next}, where the listing goes on. A slice is bounded in work
   * and in bytes, so a page may be short or empty without being the last.
   */
  record Page(List<JobView> jobs, long next) implements Answer {
    @Override
    public void write(Out out) {
      out.number(7).list(jobs, JobView::write).number(next);
    }
  }

  /** How many jobs a slice affected, and the serials that remain: later jobs are not chased. */
  record Tally(long count, long next, long to) implements Answer {
    @Override
    public void write(Out out) {
      out.number(8).number(count).number(next).number(to);
    }
  }

  /**
   * A shard's queues: those that hold jobs, are paused, or were busy in the last minutes.
   *
   * @param intakeDelayMs how long the enqueues that it folded lately had waited, at worst
   */
  record Queues(List<QueueView> queues, long intakeDelayMs) implements Answer {
    /** The figures after the list may be absent, and a reader that lacks them stops before them. */
    private static Queues read(In in) {
      List<QueueView> queues = in.list(QueueView::read);
      if (!in.hasMore()) {
        return new Queues(queues, 0);
      }
      long intakeDelayMs = in.number();
      queues.replaceAll(queue -> queue.withBlockedDeadline(in.number()));
      return new Queues(queues, intakeDelayMs);
    }

    @Override
    public void write(Out out) {
      out.number(9).list(queues, QueueView::write);
      if (intakeDelayMs != 0 || queues.stream().anyMatch(queue -> queue.blockedDeadline() != 0)) {
        out.number(intakeDelayMs);
        queues.forEach(queue -> out.number(queue.blockedDeadline()));
      }
    }
  }

  /** Some of the records that a shard has set aside, oldest first. Empty at the end. */
  record AsideRecords(List<AsideView> records) implements Answer {
    @Override
    public void write(Out out) {
      out.number(10).list(records, AsideView::write);
    }
  }

  /** Sent unasked to {@link Caller#EVERYONE}, each second while enqueues wait this long. */
  record Behind(long intakeDelayMs) implements Answer {
    @Override
    public void write(Out out) {
      out.number(11).number(intakeDelayMs);
    }
  }
}
