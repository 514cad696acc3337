package dev.rehearse.simulation.sandbox.box;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a sandbox's processes use at one moment. It is read from /proc, since a worker seldom has a cgroup to give out.
 *
 * @param tasks processes and their threads
 */
record Census(int tasks, long memoryKb) {
    private static final Pattern THREADS = Pattern.compile("(?m)^Threads:\\s+(\\d+)");
    private static final Pattern RESIDENT = Pattern.compile("(?m)^(?:RssAnon|RssShmem|VmSwap):\\s+(\\d+)");
    private static final Pattern SHARE = Pattern.compile("(?m)^(?:Pss_Anon|Pss_Shmem|SwapPss):\\s+(\\d+)");

    /** @param roughUpToKb below which memory that processes share may count for each, which is quicker to read */
    static Census of(Path proc, long roughUpToKb) throws IOException {
        List<Path> processes = new ArrayList<>();
        try (DirectoryStream<Path> listed = Files.newDirectoryStream(proc, "[0-9]*")) {
            listed.forEach(processes::add);
        }
        List<String> statuses = read(processes, "status");
        long memory = sum(statuses, RESIDENT);
        return new Census(
                (int) sum(statuses, THREADS),
                memory < roughUpToKb ? memory : sum(read(processes, "smaps_rollup"), SHARE));
    }

    private static List<String> read(List<Path> processes, String file) {
        List<String> texts = new ArrayList<>();
        for (Path process : processes) {
            try {
                texts.add(Files.readString(process.resolve(file), StandardCharsets.ISO_8859_1));
            } catch (IOException ended) {
                // It uses nothing any more.
            }
        }
        return texts;
    }

    private static long sum(List<String> texts, Pattern number) {
        return texts.stream()
                .flatMap(text -> number.matcher(text).results())
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }
}
