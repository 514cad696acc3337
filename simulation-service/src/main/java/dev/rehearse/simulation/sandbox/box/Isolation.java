package dev.rehearse.simulation.sandbox.box;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a sandbox sees of this machine: its programs and libraries, read-only, and nothing that names or signs anyone in.
 *
 * @param tools further folders of programs, chosen by the operator
 * @param concealed the worker's own folders, in case they lie within what is seen
 */
public record Isolation(List<Path> tools, List<Path> concealed) {
    /** Root's sandboxes run as this user, since the kernel lets even a root without powers use root's files. */
    static final String NOBODY = "65534";

    static final String HOW_TO_GET = "Sandboxes need Linux 6.6 or later, bubblewrap 0.8 or later, git and util-linux"
            + " (apt install bubblewrap git), and user namespaces. See docs/sandboxes.md.";

    private static final List<String> SYSTEM = List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64");
    private static final String SETTINGS =
            "{alternatives,ld.so.*,fonts,ca-certificates,localtime,os-release,mime.types,"
                    + "protocols,services,java*,chromium*,python*,maven}";
    private static final List<String> TRUST =
            List.of("/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/pki/ca-trust");

    /** The same for the process that holds a sandbox open and for each command in it. */
    List<String> mounts() throws IOException {
        List<Path> seen = new ArrayList<>(tools);
        Stream.concat(SYSTEM.stream(), TRUST.stream()).map(Path::of).forEach(seen::add);
        try (DirectoryStream<Path> settings = Files.newDirectoryStream(Path.of("/etc"), SETTINGS)) {
            settings.forEach(seen::add);
        }
        List<String> mounts = new ArrayList<>();
        for (Path path : seen.stream().filter(Files::exists).sorted().toList()) {
            mounts.addAll(readOnly(path.toString(), path.toString()));
        }
        for (Path own : concealed) {
            if (Files.isDirectory(own) && seen.stream().anyMatch(path -> own.startsWith(path) && !own.equals(path))) {
                mounts.addAll(List.of("--tmpfs", own.toString(), "--remount-ro", own.toString()));
            }
        }
        return mounts;
    }

    /** Bubblewrap would make the folders above it for their owner alone. */
    static List<String> readOnly(String source, String target) {
        return List.of("--dir", String.valueOf(Path.of(target).getParent()), "--ro-bind", source, target);
    }

    String path() {
        return Stream.concat(
                        tools.stream()
                                .map(tool -> (Files.isDirectory(tool.resolve("bin")) ? tool.resolve("bin") : tool)
                                        .toString()),
                        Stream.of(Box.HOME + "/.local/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"))
                .collect(joining(":"));
    }

    public static boolean asRoot() {
        return new com.sun.security.auth.module.UnixSystem().getUid() == 0;
    }

    /** Lets a sandbox write in a folder of the worker's. */
    public static Path handOver(Path folder) throws IOException {
        return asRoot() ? Files.setAttribute(folder, "unix:uid", Integer.parseInt(NOBODY)) : folder;
    }

    static String program(String name) throws IOException {
        return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":", -1))
                .map(folder -> Path.of(folder, name))
                .filter(file -> file.isAbsolute() && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new IOException(name + " is not installed"))
                .toString();
    }
}
