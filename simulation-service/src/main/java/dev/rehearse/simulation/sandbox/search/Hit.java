package dev.rehearse.simulation.sandbox.search;

/** A piece of a file, as it is now. Lines count from 1, and both ends are included. */
public record Hit(String path, int fromLine, int toLine, String text) {}
