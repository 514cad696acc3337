package dev.rehearse.simulation.agent;

import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.models.ChatModel;

/** Opens a run's models. Any thread may ask, also one that can be interrupted. */
@FunctionalInterface
public interface Models {
    ChatModel open(ModelRef model) throws InterruptedException;
}
