package dev.rehearse.simulation.sandbox.search;

import java.util.Map;

/** The files of a workspace that nobody has edited yet. */
@FunctionalInterface
public interface Source {
    /** Gives each file's text by its relative path. It is called only when no index of these files is in memory. */
    Map<String, String> read() throws InterruptedException;
}
