package dev.rehearse.system;

import dev.rehearse.core.local.Home;
import dev.rehearse.standalone.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Looks into a platform's database, for what no API shows. */
record Tables(Up platform) {
    /** The number that a query gives. */
    long count(String sql, Object... arguments) throws IOException, SQLException {
        try (Connection connection = connect(platform.shell.home);
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < arguments.length; index++) {
                statement.setObject(index + 1, arguments[index]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                rows.next();
                return rows.getLong(1);
            }
        }
    }

    static Connection connect(Home home) throws IOException, SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port(home) + "/postgres", LocalPostgres.USER, password(home));
    }

    static String port(Home home) throws IOException {
        return Files.readAllLines(home.database().resolve("postmaster.pid")).get(3);
    }

    static String password(Home home) throws IOException {
        return Files.readString(home.folder().resolve("secrets/postgres.password"))
                .strip();
    }

    /** How many blobs, and rows of the tables that keep runs or their verdicts, have this text in them. */
    long copiesOf(String text) throws IOException, SQLException {
        return count("""
                select count(*) from (
                    select content from platform.blobs union all select inline from results.transcripts union all select result from results.results
                    union all select judging from results.results union all select judging from judge.verdicts) kept
                where position(convert_to(?, 'UTF8') in content) > 0""", text);
    }
}
