package dev.sheaf.proof.sim;

import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.internal.slots.HeldJob;

/** What a simulated worker does with a job. */
interface SimulatedHandler {
  /**
   * One run of a handler.
   *
   * @param outcome null if the job kills its worker
   * @param deaf whether it ignores an interrupt
   */
  record Run(long millis, Outcome outcome, boolean deaf) {}

  Run start(SimulatedWorker worker, HeldJob held);
}
