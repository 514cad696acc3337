package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Key;
import dev.rehearse.core.shape.Shape;
import java.time.Duration;
import java.util.List;

/**
 * What a sandbox may use of its worker. Its keys stand among the suite's limits.
 *
 * @param processes with their threads
 * @param outputMb of one command
 * @param commandTime of one call to the built-in run tool
 */
public record Resources(
        int memoryMb, int diskMb, int processes, int outputMb, Duration commandTime, Duration setupTime) {
    public static final Resources DEFAULT =
            new Resources(2048, 1024, 1024, 10, Duration.ofMinutes(2), Duration.ofMinutes(20));

    private static final Shape.Matching SIZE =
            new Shape.Matching("[1-9][0-9]{0,5} ?[MmGg][Ii]?[Bb]?", "a size such as 512MB or 2GB");
    private static final Shape.Whole PROCESSES = new Shape.Whole(64, 8192);

    static final List<Key> KEYS = List.of(
            optional("memory", SIZE, "Of all the processes in a sandbox. Reaching it fails the run.")
                    .byDefault("2GB"),
            optional("disk", SIZE, "What a sandbox may write. Further writes fail.")
                    .byDefault("1GB"),
            optional("processes", PROCESSES, "Processes and threads in a sandbox. Reaching it fails the run.")
                    .byDefault(DEFAULT.processes),
            optional("output", SIZE, "What one command may print before it is stopped.")
                    .byDefault("10MB"),
            optional("command_time", Shape.Plain.DURATION, "How long one call to the built-in run tool may take.")
                    .byDefault(DEFAULT.commandTime),
            optional("setup_time", Shape.Plain.DURATION, "How long a sandbox's set-up may take.")
                    .byDefault(DEFAULT.setupTime));

    static Resources read(Field limits) {
        return new Resources(
                limits.get("memory").orElse(Resources::megabytes, DEFAULT.memoryMb),
                limits.get("disk").orElse(Resources::megabytes, DEFAULT.diskMb),
                limits.get("processes").orElse(PROCESSES::read, DEFAULT.processes),
                limits.get("output").orElse(Resources::megabytes, DEFAULT.outputMb),
                limits.get("command_time").orElse(Limits::time, DEFAULT.commandTime),
                limits.get("setup_time").orElse(Limits::time, DEFAULT.setupTime));
    }

    private static int megabytes(Field size) {
        String written = SIZE.read(size);
        return Integer.parseInt(written.replaceAll("\\D", "")) * (written.matches(".*[Gg].*") ? 1024 : 1);
    }
}
