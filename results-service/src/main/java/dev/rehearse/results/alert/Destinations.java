package dev.rehearse.results.alert;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.platform.access.Keyring;
import dev.rehearse.platform.access.SealedColumn;
import dev.rehearse.platform.access.Sealer;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.URISyntaxException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps destinations, with their addresses and signing secrets sealed. */
@Singleton
class Destinations {
    private static final int MOST = 50;
    private static final String COLUMNS = "id, name, kind, events, gone, created_at";
    private static final SealedColumn SECRETS = new SealedColumn(
            SealedColumn.Purpose.DESTINATIONS,
            "results.destinations",
            "sealed",
            "id::text",
            "'destination ' || name || ' of ' || project");

    /** @param secret null for Slack */
    record Target(String url, @Nullable String secret, String project) {
        @Override
        public String toString() {
            return "a destination of " + project;
        }
    }

    private final Database database;
    private final Optional<Sealer> sealer;

    Destinations(Database database, Keyring keyring) {
        this.database = database;
        this.sealer = keyring.guard(SECRETS);
    }

    Destination add(UUID project, String projectName, Field request) {
        request.only("name", "kind", "url", "events");
        String name = request.get("name").label();
        Destination.Kind kind =
                request.get("kind").orElse(field -> field.choice(Destination.Kind.class), Destination.Kind.WEBHOOK);
        Target target = new Target(
                url(request.get("url")),
                kind == Destination.Kind.WEBHOOK ? StandardWebhook.newSecret() : null,
                projectName);
        String[] events = request.get("events").present()
                ? events(request.get("events"))
                : new String[] {Event.DRIFT.name(), Event.SCHEDULE.name(), Event.ERRORS.name()};
        if (of(project).size() >= MOST) {
            throw new Problem(409, "A project can have " + MOST + " destinations. Remove one first.");
        }
        UUID id = UUID.randomUUID();
        String secrets = sealer.orElseThrow(
                        () -> new Problem(
                                409,
                                "The results service has no REHEARSE_ENCRYPTION_KEY to keep an address secret with. Ask the operator to set it."))
                .seal(Json.text(target), id.toString());
        return database
                .query(
                        "insert into results.destinations (id, project, name, kind, events, sealed) values (?, ?, ?, ?, ?, ?) on conflict do nothing returning "
                                + COLUMNS,
                        Destinations::read,
                        id,
                        project,
                        name,
                        kind.name(),
                        events,
                        secrets)
                .stream()
                .findFirst()
                .orElseThrow(() -> request.get("name").at("There is already a destination '" + name + "'."))
                .showing(target.secret());
    }

    List<Destination> of(UUID project) {
        return database.query(
                "select " + COLUMNS + " from results.destinations where project = ? order by name",
                Destinations::read,
                project);
    }

    Destination get(UUID project, String id) {
        UUID wanted = Requests.id("destination", id);
        return of(project).stream()
                .filter(each -> each.id().equals(wanted))
                .findFirst()
                .orElseThrow(() -> Problem.notFound("destination", id));
    }

    void subscribe(Destination destination, Field events) {
        database.update("update results.destinations set events = ? where id = ?", events(events), destination.id());
    }

    void markGone(UUID id, boolean gone) {
        database.update("update results.destinations set gone = ? where id = ? and gone <> ?", gone, id, gone);
    }

    void remove(Destination destination) {
        database.update("delete from results.destinations where id = ?", destination.id());
    }

    /** Empty if it was removed, or sealed under another key. */
    Optional<Target> open(UUID id) {
        return database
                .query("select sealed from results.destinations where id = ?", row -> row.getString(1), id)
                .stream()
                .findFirst()
                .flatMap(text -> sealer.flatMap(key -> key.open(text, id.toString())))
                .map(json -> Json.read(json, Target.class));
    }

    private static String[] events(Field events) {
        return events.array().stream()
                .map(event -> event.choice(Event.class))
                .distinct()
                .sorted()
                .map(Event::name)
                .toArray(String[]::new);
    }

    /** No refusal quotes it. */
    private static String url(Field field) {
        String text = field.value().asText().strip();
        try {
            URI url = new URI(text);
            if (text.matches("https?://.{1,4000}")
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getUserInfo() == null) {
                return url.toASCIIString();
            }
        } catch (URISyntaxException e) {
            // Said below.
        }
        throw field.problem("must be an http or https address, with no login in it.");
    }

    private static Destination read(ResultSet row) throws SQLException {
        return new Destination(
                row.getObject(1, UUID.class),
                row.getString(2),
                Destination.Kind.valueOf(row.getString(3)),
                Stream.of((String[]) row.getArray(4).getArray())
                        .map(Event::valueOf)
                        .toList(),
                row.getBoolean(5),
                row.getTimestamp(6).toInstant(),
                null);
    }
}
