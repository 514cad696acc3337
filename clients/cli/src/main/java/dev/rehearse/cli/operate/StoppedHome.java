package dev.rehearse.cli.operate;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.local.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;

/** Works on a home's files while no platform runs in it, or can start. */
final class StoppedHome {
    /** A platform that another command started takes a moment to notice that the command has gone. */
    private static final Duration TO_NOTICE = Duration.ofSeconds(2);

    private static final Duration TO_STOP = Duration.ofMinutes(1);

    @FunctionalInterface
    interface Work {
        void run() throws IOException;
    }

    private StoppedHome() {}

    static void use(Home home, Work work) throws InterruptedException {
        try (FileChannel start = home.startLock();
                FileLock unused = start.lock();
                FileChannel platform = home.platformLock()) {
            Instant since = Instant.now();
            while (platform.tryLock() == null) {
                if (Instant.now().isAfter(since.plus(Files.exists(home.address()) ? TO_NOTICE : TO_STOP))) {
                    throw new BadInput("Rehearse is running in " + home.folder() + ". Stop it first.");
                }
                Thread.sleep(100);
            }
            work.run();
        } catch (NoSuchFileException e) {
            throw new BadInput("There is no " + e.getFile() + ".");
        } catch (IOException e) {
            throw new BadInput("A file could not be used: " + e);
        }
    }
}
