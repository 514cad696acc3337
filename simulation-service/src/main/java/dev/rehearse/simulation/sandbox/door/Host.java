package dev.rehearse.simulation.sandbox.door;

/** Answers at one port inside a sandbox. It is called on many threads at once, which are interrupted when the sandbox closes. */
@FunctionalInterface
public interface Host {
    Response serve(Request request) throws InterruptedException;
}
