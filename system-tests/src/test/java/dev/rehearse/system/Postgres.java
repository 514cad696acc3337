package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.standalone.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The standalone's PostgreSQL, which can also crash and come back at the same address. */
final class Postgres {
    final String url;
    private final Shell shell;
    private final LocalPostgres server;

    Postgres(Shell shell) throws IOException {
        this.shell = shell;
        Files.createDirectories(shell.home.folder());
        this.server = new LocalPostgres(shell.home);
        this.url = server.start(Files.writeString(shell.folder.resolve("password"), Cluster.KEY));
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url, LocalPostgres.USER, Cluster.KEY);
    }

    /** The first column of each row. */
    List<String> column(String query) throws SQLException {
        try (Connection connection = connect();
                ResultSet rows = connection.createStatement().executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    /** With no checkpoint, so what was not flushed is lost. */
    void crash() throws Exception {
        control("stop", "-m", "immediate");
    }

    void recover() throws Exception {
        // Unlike start, this takes the last start's options, and so its port.
        control("restart", "-l", data().resolve("server.log").toString());
    }

    void stop() throws IOException {
        server.stop();
    }

    private void control(String... arguments) throws Exception {
        Path program =
                Path.of(Files.readString(data().resolve("postmaster.opts")).split(" \"", 2)[0]);
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("unshare", "--user"));
        }
        command.addAll(List.of(program.resolveSibling("pg_ctl").toString(), "-w", "-D", data().toString()));
        command.addAll(List.of(arguments));
        Shell.Finished finished = shell.program(command).finish();
        assertThat(finished.status()).as(finished.toString()).isZero();
    }

    private Path data() {
        return shell.home.folder().resolve("postgres");
    }
}
