package dev.rehearse.simulation.sandbox.door;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.run.Fault;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Pipes;
import dev.rehearse.simulation.sandbox.box.Running;
import dev.rehearse.simulation.scene.Ended;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The worker's end of a port inside a sandbox. {@link Inside} is the other. */
public final class Door implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Door.class);
    private static final String START = """
            head -c "$1" >/door/door.jar
            exec /jdk/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable -Xms8m -Xmx256m \
              -Dsun.net.httpserver.nodelay=true -cp /door/door.jar "$2" "$3"
            """;
    private static final byte[] PROGRAM = jarOf(Inside.class, Frames.class);

    private final Running inside;
    private final Host host;
    private final DataOutputStream answers;
    private final ExecutorService serving = Executors.newVirtualThreadPerTaskExecutor();
    private volatile @Nullable RuntimeException broken;

    /** The port opens a moment later. */
    public Door(Box box, int port, Host host) throws Ended {
        this.host = host;
        this.inside = box.startService(
                Command.script(START, Integer.toString(PROGRAM.length), Inside.class.getName(), Integer.toString(port))
                        .seeing("--ro-bind", "/jdk", "/jdk", "--tmpfs", "/door")
                        .interactive());
        this.answers = new DataOutputStream(inside.process().getOutputStream());
        Pipes.thread(this::takeRequests);
    }

    public Running inside() {
        return inside;
    }

    /** A fault of ours must not be taken for one of the code that called it. */
    public void check() throws Ended {
        if (broken != null) {
            throw Ended.inError(Fault.PLATFORM, "a request from the sandbox could not be answered: " + broken);
        }
    }

    @Override
    public void close() {
        serving.shutdownNow();
        inside.close();
    }

    private void takeRequests() throws IOException {
        answers.write(PROGRAM);
        answers.flush();
        DataInputStream requests = new DataInputStream(inside.process().getInputStream());
        try {
            while (true) {
                List<byte[]> request = Frames.read(requests);
                serving.execute(() -> answer(request));
            }
        } catch (RejectedExecutionException closed) {
            // Nobody waits for an answer.
        }
    }

    private void answer(List<byte[]> frame) {
        Map<String, String> headers = new HashMap<>();
        for (int index = 4; index < frame.size(); index += 2) {
            headers.put(Frames.text(frame, index), Frames.text(frame, index + 1));
        }
        try {
            Response response =
                    served(new Request(Frames.text(frame, 1), Frames.text(frame, 2), headers, frame.get(3)));
            List<byte[]> answer =
                    new ArrayList<>(List.of(frame.getFirst(), Frames.bytes(response.status()), response.body()));
            response.headers()
                    .forEach((name, value) -> answer.addAll(List.of(Frames.bytes(name), Frames.bytes(value))));
            Frames.write(answers, answer);
        } catch (IOException | InterruptedException closed) {
            // Nobody waits for an answer.
        }
    }

    private Response served(Request request) throws InterruptedException {
        try {
            return host.serve(request);
        } catch (RuntimeException e) {
            LOG.error("A request from a sandbox failed", e);
            broken = e;
            return Response.text(500, "Rehearse failed on this request.");
        }
    }

    private static byte[] jarOf(Class<?>... classes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            for (Class<?> type : classes) {
                jar.putNextEntry(new ZipEntry(type.getName().replace('.', '/') + ".class"));
                try (InputStream code = requireNonNull(type.getResourceAsStream(type.getSimpleName() + ".class"))) {
                    code.transferTo(jar);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
