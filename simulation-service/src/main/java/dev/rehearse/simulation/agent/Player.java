package dev.rehearse.simulation.agent;

import dev.rehearse.core.run.Run;
import dev.rehearse.simulation.scene.Ended;

/** The agent's side of one conversation. */
public interface Player {
    /** Waits for whoever else takes part. The time is not charged. */
    default void begin() throws Ended, InterruptedException {}

    /** Works on the customer's last line until it has answered. Returns whether it ended the conversation. */
    boolean answer() throws Ended, InterruptedException;

    /** Adds what became known only after the last turn. It is called however the conversation ended, unless it was cancelled. */
    default void finish() throws Ended, InterruptedException {}

    /** Adds what only it knows to the record, however the conversation ended. */
    default void writeInto(Run.Builder run) {}
}
