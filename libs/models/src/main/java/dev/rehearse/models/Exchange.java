package dev.rehearse.models;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to put a request to a connection: as Rehearse's own, as a client wrote it, or translated for that client. */
final class Exchange {
    final Dialect dialect;
    final ChatRequest request;
    private final @Nullable Translation translation;

    /** @throws ModelFailure if a client's request needs a translation, and has none */
    Exchange(Connection connection, ChatRequest asked, Set<Quirk> quirks) throws ModelFailure {
        Dialect usual = Dialect.of(connection, quirks);
        ClientRequest client = asked.client();
        Verbatim verbatim = client == null ? null : Verbatim.of(client, usual, quirks);
        this.dialect = verbatim == null ? usual : verbatim;
        this.translation = client != null && verbatim == null ? new Translation(client) : null;
        this.request = translation == null ? asked : translation.request();
    }

    /** How what was sent differs from what was asked for. */
    List<String> notes(Set<Quirk> quirks) {
        if (dialect instanceof Verbatim) {
            return List.of();
        }
        return Stream.concat(
                        translation == null ? Stream.empty() : translation.notes().stream(),
                        quirks.stream().filter(this::touchedBy).sorted().map(quirk -> quirk.note))
                .toList();
    }

    boolean touchedBy(Quirk quirk) {
        return quirk.touches(request, dialect);
    }

    /** Null where no client asked. */
    @Nullable
    ClientReply reply(Attempt.Answered answered, Transport.Answer answer, String model) {
        if (dialect instanceof Verbatim verbatim) {
            return verbatim.reply(answer);
        }
        return translation == null ? null : translation.reply(answered, model);
    }

    /** Null where no client asked, or where it was not the request that the provider refused. */
    @Nullable
    ClientReply refusal(Attempt.Refused refused, Transport.@Nullable Answer answer) {
        ClientRequest client = request.client();
        if (client == null || answer == null || answer.status() / 100 == 3 || refused.equals(Replies.filtered())) {
            return null;
        }
        return dialect instanceof Verbatim verbatim
                ? verbatim.refusal(answer)
                : client.api()
                        .error(
                                Math.max(400, answer.status()),
                                dialect.connection().redact(refused.cause()));
    }
}
