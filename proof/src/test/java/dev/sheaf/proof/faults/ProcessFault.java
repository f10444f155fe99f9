package dev.sheaf.proof.faults;

import java.time.Duration;

/** The kinds of fault, and how soon work must resume after each. */
enum ProcessFault {
  DISPATCHER_KILLED("`kill -9` of the dispatcher's instance", 30),
  OTHER_KILLED("`kill -9` of the other instance", 30),
  KILLED_WITH_STANDBY("`kill -9` of either instance, with a standby", 10),
  DISPATCHER_FROZEN("SIGSTOP of the dispatcher's instance", 30),
  OTHER_FROZEN("SIGSTOP of the other instance", 30),
  CRASH_AND_RESTART("`kill -9` of an instance, restarted at once", 30),
  STATE_DELETED("`kill -9` of an instance, just after the other lost its state directory", 30),
  ROLLING_RESTART("SIGTERM and restart of each instance in turn", 30),
  WORKER_KILLED("`kill -9` of a worker", 20),
  WORKER_FROZEN("SIGSTOP of a worker", 20),
  WORKER_KILLED_TOO("`kill -9` of a worker, during a fault of the service", 0),
  BROKER_KILLED("`kill -9` of the only broker, from its return", 0),
  BROKER_FROZEN("SIGSTOP of the only broker, from its return", 0),
  ONE_OF_THREE_KILLED("`kill -9` of one broker of three, the active controller", 0),
  ALL_KILLED("`kill -9` of every process at once, then a restart", 0),
  INSTANCE_CUT("An instance cut off from the broker, both ways or one", 30),
  INSTANCE_HEALED("The end of that cut, until the instance is ready", 0),
  WORKER_CUT("A worker cut off from the broker, both ways or one", 30),
  WORKER_HEALED("The end of that cut, until the worker takes jobs", 0),
  DISK_FULL("A full state disk, from the instance's exit", 30);

  final String description;

  /** 0 if there is none. */
  final int targetSeconds;

  ProcessFault(String description, int targetSeconds) {
    this.description = description;
    this.targetSeconds = targetSeconds;
  }

  boolean allows(Duration recovery) {
    return targetSeconds == 0 || recovery.compareTo(Duration.ofSeconds(targetSeconds)) <= 0;
  }
}
