package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Limits;

/**
 * What a client asks of one shard. One about a job that is not there gets {@link Answer.NotFound}.
 */
public sealed interface Command {
  void write(Out out);

  static Command read(In in) {
    return switch (in.count()) {
      case 0 -> new Get(in.number());
      case 1 -> new Errors(in.number());
      case 2 -> new Delete(in.number());
      case 3 -> new Retry(in.number());
      case 4 -> new Finish(in.number(), in.number(), Outcome.read(in));
      case 5 -> new Pause(in.text(Limits.NAME_BYTES), in.flag());
      case 6 -> new Overview();
      case 7 -> new ListJobs(JobFilter.read(in), in.number(), in.flag(), in.count(), in.flag());
      case 8 ->
          new Sweep(in.choice(Sweep.Action.values()), JobFilter.read(in), in.number(), in.number());
      case 9 -> new Aside(in.choice(Aside.Verb.values()), in.number());
      default -> throw new MalformedException("unknown command");
    };
  }

  /** Answered by {@link Answer.Found}. */
  record Get(long serial) implements Command {
    @Override
    public void write(Out out) {
      out.number(0).number(serial);
    }
  }

  /** Answered by {@link Answer.History}. */
  record Errors(long serial) implements Command {
    @Override
    public void write(Out out) {
      out.number(1).number(serial);
    }
  }

  /** Answered by {@link Answer.Done}. */
  record Delete(long serial) implements Command {
    @Override
    public void write(Out out) {
      out.number(2).number(serial);
    }
  }

  /** Answered by {@link Answer.Found}, or by {@link Answer.Conflict} if in flight or completed. */
  record Retry(long serial) implements Command {
    @Override
    public void write(Out out) {
      out.number(3).number(serial);
    }
  }

  /**
   * A result that wants an answer: {@link Answer.Done} for a plain success, {@link Answer.Found}
   * for any other outcome, {@link Answer.Conflict} for verdicts that do not fit the job, and {@link
   * Answer.NotFound} if the job is not in flight under that token.
   */
  record Finish(long serial, long token, Outcome outcome) implements Command {
    /** The token that stands for whichever lease the job is under. */
    public static final long CURRENT_LEASE = 0;

    @Override
    public void write(Out out) {
      Outcome.write(out.number(4).number(serial).number(token), outcome);
    }
  }

  /** Answered by {@link Answer.Done}, or by {@link Answer.Conflict} if too many are paused. */
  record Pause(String queue, boolean paused) implements Command {
    @Override
    public void write(Out out) {
      out.number(5).text(queue).flag(paused);
    }
  }

  /** Answered by {@link Answer.Queues}. */
  record Overview() implements Command {
    @Override
    public void write(Out out) {
      out.number(6);
    }
  }

  /**
   * One slice of a listing, from serial {@code from} inclusive. Answered by {@link Answer.Page}.
   */
  record ListJobs(JobFilter filter, long from, boolean descending, int limit, boolean payloads)
      implements Command {
    @Override
    public void write(Out out) {
      filter.write(out.number(7));
      out.number(from).flag(descending).number(limit).flag(payloads);
    }
  }

  /**
   * One slice of a bulk command over the serials {@code from} to {@code to}, inclusive. Answered by
   * {@link Answer.Tally}. Start with 0 and {@link Long#MAX_VALUE}; go on with what the tally says.
   */
  record Sweep(Action action, JobFilter filter, long from, long to) implements Command {
    /** The ordinals are part of the wire format. */
    public enum Action {
      COUNT,
      DELETE,
      RETRY
    }

    @Override
    public void write(Out out) {
      filter.write(out.number(8).choice(action));
      out.number(from).number(to);
    }
  }

  /** About the records that the shard has set aside. */
  record Aside(Verb verb, long serial) implements Command {
    /** The ordinals are part of the wire format. */
    public enum Verb {
      /** The next few from this serial on, as {@link Answer.AsideRecords}. */
      LIST,
      /** Answered by {@link Answer.Done}, or by {@link Answer.Conflict} if it fails again. */
      REPLAY,
      /** Answered by {@link Answer.Done}. */
      DELETE
    }

    @Override
    public void write(Out out) {
      out.number(9).choice(verb).number(serial);
    }
  }
}
