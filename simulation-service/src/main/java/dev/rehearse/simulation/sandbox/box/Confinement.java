package dev.rehearse.simulation.sandbox.box;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The command lines that make a box, and that enter it. */
final class Confinement {
    private static final String HOLD = """
            mount -t proc proc /proc
            mount -t tmpfs -o "size=$1m,mode=755" box /box
            cd /box
            mkdir written scratch work tmp shm
            echo "agent:x:1000:1000::$4:/bin/sh" >passwd
            echo agent:x:1000: >group
            [ -e /etc/hosts ] && cp /etc/hosts hosts || echo '127.0.0.1 localhost sandbox' >hosts
            chown "$2" written tmp shm
            if [ "$3" = RUN ]; then
              mount -t overlay -o lowerdir=/template/work,upperdir=/box/written,workdir=/box/scratch,userxattr box work
            else
              mount --bind /template/work work
            fi
            echo open
            cat >/dev/null
            """;
    private static final String ENTER = "newline='\n'; IFS= read -r line; eval \"$line\"";

    private final Box.Use use;
    private final List<String> system;
    private final String bwrap = Isolation.program("bwrap");
    private final String nsenter = Isolation.program("nsenter");

    Confinement(Isolation isolation, Box.Use use) throws IOException {
        this.use = use;
        this.system = new ArrayList<>(isolation.mounts());
        if (use == Box.Use.BUILD_ONLINE) {
            Stream.of("/etc/resolv.conf", "/etc/pip.conf", "/etc/npmrc", "/etc/hosts")
                    .forEach(file -> system.addAll(List.of("--ro-bind-try", file, file)));
        }
    }

    /** It prints "open" once the box is, and holds it so until its input ends. */
    ProcessBuilder holder(Path template, int diskMb) {
        List<String> words = new ArrayList<>(List.of(bwrap));
        words.addAll(Isolation.asRoot() ? List.of() : split("--unshare-user --uid 0 --gid 0"));
        words.addAll(use == Box.Use.BUILD_ONLINE ? List.of() : List.of("--unshare-net"));
        words.addAll(split("--cap-add ALL --unshare-pid --as-pid-1 --unshare-ipc --new-session"));
        words.addAll(system);
        words.addAll(split("--proc /proc --dev /dev --dir /box --dir /tmp --setenv PATH /usr/bin:/bin"));
        words.addAll(List.of("--ro-bind", bwrap, "/bwrap", "--ro-bind", System.getProperty("java.home"), "/jdk"));
        words.addAll(List.of(use == Box.Use.RUN ? "--ro-bind" : "--bind", template.toString(), Box.TEMPLATE));
        words.addAll(List.of("--", "/bin/sh", "-ec", HOLD, "sh", Integer.toString(diskMb)));
        words.addAll(List.of(Isolation.asRoot() ? Isolation.NOBODY : "0", use.name(), Box.HOME));
        return launch(words);
    }

    /**
     * A shell that runs the first line of its input. It is confined once more within the box, so that it sees no other command and can mount nothing.
     *
     * @param inside a process in the box
     */
    ProcessBuilder entrant(long inside, List<String> moreMounts) {
        List<String> words =
                new ArrayList<>(List.of(nsenter, "--target", Long.toString(inside), "--mount", "--pid", "--ipc"));
        words.addAll(use == Box.Use.BUILD_ONLINE ? List.of() : List.of("--net"));
        words.addAll(
                Isolation.asRoot()
                        ? List.of("--setuid", Isolation.NOBODY, "--setgid", Isolation.NOBODY)
                        : split("--user --preserve-credentials"));
        words.addAll(split("/bwrap --unshare-user --disable-userns --uid 1000 --gid 1000 --cap-drop ALL --unshare-pid"
                + " --unshare-cgroup-try --unshare-uts --hostname sandbox --new-session --die-with-parent"));
        words.addAll(
                split(
                        "--proc /proc --dev /dev --bind /box/shm /dev/shm --remount-ro /dev --bind /box/tmp /tmp"
                                + " --ro-bind /box/passwd /etc/passwd --ro-bind /box/group /etc/group --ro-bind /box/hosts /etc/hosts"));
        words.addAll(List.of("--bind", "/box/work/home", Box.HOME, "--bind", "/box/work/workspace", Box.WORKSPACE));
        words.addAll(system);
        words.addAll(moreMounts);
        words.addAll(List.of("--chdir", Box.WORKSPACE, "--remount-ro", "/", "--", "/bin/sh", "-c", ENTER));
        return launch(words);
    }

    private static ProcessBuilder launch(List<String> words) {
        ProcessBuilder builder = new ProcessBuilder(words).directory(new File("/"));
        builder.environment().clear();
        return builder;
    }

    private static List<String> split(String words) {
        return List.of(words.split(" "));
    }
}
