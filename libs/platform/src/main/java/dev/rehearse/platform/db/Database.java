package dev.rehearse.platform.db;

import dev.rehearse.platform.Settings;
import dev.rehearse.platform.outage.Unavailable;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.narayana.jta.QuarkusTransactionException;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** SQL for bulk work, where entities would be too slow. It joins the thread's transaction, as Panache does. */
@Singleton
public class Database {
    /** SQLSTATE classes that blame the server or the moment, not the statement. */
    private static final Set<String> PASSING = Set.of("08", "25", "28", "40", "53", "57", "58");

    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final DataSource source;
    private final Duration lease;

    Database(DataSource source, Settings settings) {
        this.source = source;
        this.lease = settings.lease();
    }

    public <T> T inTransaction(Supplier<T> work) {
        try {
            return QuarkusTransaction.joiningExisting().call(work::get);
        } catch (QuarkusTransactionException e) {
            throw new Unavailable("PostgreSQL", e);
        } catch (RuntimeException e) {
            // Hibernate wraps what the driver throws.
            throw e.getCause() instanceof SQLException cause ? translate(cause) : e;
        }
    }

    public void transact(Runnable work) {
        inTransaction(() -> {
            work.run();
            return true;
        });
    }

    /**
     * For a transaction whose locks other processes wait for. If this process freezes within it, PostgreSQL ends it when
     * the lease does, so that the work can be taken over.
     */
    public <T> T inLeasedTransaction(Supplier<T> work) {
        return inTransaction(() -> {
            limitIdleToLease();
            return work.get();
        });
    }

    public void transactLeased(Runnable work) {
        transact(() -> {
            limitIdleToLease();
            work.run();
        });
    }

    private void limitIdleToLease() {
        update("set local idle_in_transaction_session_timeout = " + lease.toMillis());
    }

    /** Lets the current transaction commit without waiting for the disk: for writes whose loss only repeats a step. */
    public void skipFlush() {
        update("set local synchronous_commit = off");
    }

    /** Arguments may be arrays, for {@code unnest} and {@code any}. */
    public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, arguments).executeQuery()) {
            List<T> read = new ArrayList<>();
            while (rows.next()) {
                read.add(reader.read(rows));
            }
            return read;
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    public int update(String sql, @Nullable Object... arguments) {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, arguments).executeUpdate();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** One column of many rows, for {@code unnest}. */
    public static <R, V> V[] column(Collection<R> rows, Function<R, @Nullable V> value, IntFunction<V[]> type) {
        return rows.stream().map(value).toArray(type);
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] arguments)
            throws SQLException {
        for (int index = 0; index < arguments.length; index++) {
            statement.setObject(
                    index + 1,
                    arguments[index] instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : arguments[index]);
        }
        return statement;
    }

    private static RuntimeException translate(SQLException problem) {
        String state = problem.getSQLState();
        return state == null || state.length() < 2 || PASSING.contains(state.substring(0, 2))
                ? new Unavailable("PostgreSQL", problem)
                : new IllegalStateException(problem.getMessage(), problem);
    }
}
