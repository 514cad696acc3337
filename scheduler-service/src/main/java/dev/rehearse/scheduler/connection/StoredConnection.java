package dev.rehearse.scheduler.connection;

import dev.rehearse.models.Connection;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A connection at rest. */
@Entity
@jakarta.persistence.Table(schema = "scheduler", name = "connections")
public class StoredConnection extends PanacheEntityBase {
    @Id
    public UUID id;

    public UUID project;
    public @Nullable UUID batch;
    public String name;

    @Enumerated(EnumType.STRING)
    public Connection.Kind kind;

    public String url;
    public @Nullable String sealedSecret;
    public int concurrency;

    @Enumerated(EnumType.STRING)
    public Connection.Api api;

    public boolean stream;
    public @Nullable Integer context;
    public @Nullable String secretHeader;
    public @Nullable Integer requestsPerMinute;
    public @Nullable Integer tokensPerMinute;

    Connection with(@Nullable String secret) {
        return new Connection(
                name,
                kind,
                url,
                secret,
                concurrency,
                api,
                stream,
                context,
                secretHeader,
                requestsPerMinute,
                tokensPerMinute);
    }
}
