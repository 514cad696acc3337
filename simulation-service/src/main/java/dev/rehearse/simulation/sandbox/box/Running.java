package dev.rehearse.simulation.sandbox.box;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.text.Durations;
import dev.rehearse.simulation.scene.Ended;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A command that was started in a sandbox. Whatever it starts ends with it. */
public final class Running implements AutoCloseable {
    private static final int KEPT_BYTES = 15_000;

    private final Process process;
    private final Box box;
    private final boolean forAReader;
    private final long began = System.nanoTime();
    private final Output output;
    private final Output errors = new Output(KEPT_BYTES);
    private final List<Thread> readers = new ArrayList<>();
    private final AtomicReference<@Nullable String> stopped = new AtomicReference<>();

    /** @param mostBytes of output */
    Running(Process process, Box box, Command command, byte[] firstLine, long mostBytes) throws IOException {
        this.process = process;
        this.box = box;
        this.forAReader = command.dataBytes() == 0;
        this.output = new Output(forAReader ? KEPT_BYTES : command.dataBytes());
        readers.add(drain(process.getErrorStream(), errors, Long.MAX_VALUE));
        byte[] input = command.input();
        if (input == null) {
            process.getOutputStream().write(firstLine);
            process.getOutputStream().flush();
            return;
        }
        readers.add(drain(process.getInputStream(), output, forAReader ? mostBytes : command.dataBytes()));
        Pipes.thread(() -> {
            try (OutputStream in = process.getOutputStream()) {
                in.write(firstLine);
                in.write(input);
            }
        });
    }

    /** The pipes of an interactive command. */
    public Process process() {
        return process;
    }

    /** Waits no longer than this, and leaves it running. */
    public Optional<Finished> poll(Duration wait) throws Ended, InterruptedException {
        return process.waitFor(wait.toNanos(), TimeUnit.NANOSECONDS) ? Optional.of(finished()) : Optional.empty();
    }

    /** Stops it once it has run this much longer. */
    public Finished finish(Duration limit) throws Ended, InterruptedException {
        if (!process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS)) {
            stop(Durations.format(Duration.ofMillis(Math.max(1, limit.toMillis()))));
        }
        return finished();
    }

    /** Returns when it has ended. Any thread may call it. */
    public void stop(String limit) {
        if (process.isAlive()) {
            stopped.compareAndSet(null, limit);
        }
        // Its own process only waits for bubblewrap, and has to live to reap it.
        while (process.isAlive()) {
            process.children().forEach(ProcessHandle::destroyForcibly);
            process.onExit()
                    .completeOnTimeout(process, 50, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    @Override
    public void close() {
        stop("its sandbox's life");
    }

    private Finished finished() throws Ended, InterruptedException {
        for (Thread reader : readers) {
            reader.join();
        }
        Finished finished = new Finished(
                process.exitValue(), stopped.get(), output, errors, Duration.ofNanos(System.nanoTime() - began));
        // The command's own errors went to its output, so these are of the programs around it.
        boolean neverRan = forAReader && !errors.text().isBlank();
        if (finished.stopped() == null && !finished.succeeded() && (neverRan || !box.isOpen())) {
            throw Ended.inError(Fault.PLATFORM, "the sandbox could not run a command: it " + finished.account());
        }
        return finished;
    }

    private Thread drain(InputStream stream, Output into, long mostBytes) {
        return Pipes.thread(() -> {
            try (stream) {
                byte[] chunk = new byte[1 << 16];
                for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
                    if (into.add(chunk, count) > mostBytes) {
                        String limit = (mostBytes >> 20) + " MB of output";
                        stopped.compareAndSet(null, limit);
                        stop(limit);
                        return;
                    }
                }
            }
        });
    }
}
