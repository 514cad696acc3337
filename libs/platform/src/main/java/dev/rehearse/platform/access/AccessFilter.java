package dev.rehearse.platform.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.text.Words;
import dev.rehearse.platform.audit.Change;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.http.Problem;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/** Stands before every endpoint: the API needs a key, a token or a session, a page a session, and an internal read the service key. */
@Singleton
public class AccessFilter {
    private static final String BEARER = "Bearer ";

    private final Catalog catalog;
    private final Rates rates;
    private final Sessions sessions;
    private final SingleSignOn singleSignOn;
    private final OwnOrigin origin;
    private final Caller caller;
    private final ServiceKey serviceKey;
    private final Change change;

    AccessFilter(
            Catalog catalog,
            Rates rates,
            Sessions sessions,
            SingleSignOn singleSignOn,
            OwnOrigin origin,
            Caller caller,
            ServiceKey serviceKey,
            Change change) {
        this.catalog = catalog;
        this.rates = rates;
        this.sessions = sessions;
        this.singleSignOn = singleSignOn;
        this.origin = origin;
        this.caller = caller;
        this.serviceKey = serviceKey;
        this.change = change;
    }

    @ServerRequestFilter
    Optional<Response> check(
            ContainerRequestContext request, HttpHeaders headers, ResourceInfo endpoint, HttpServerRequest line) {
        Class<?> resource = endpoint.getResourceClass();
        // The path that the class declares, since a request can spell the same path in many ways.
        String path = resource.getAnnotation(jakarta.ws.rs.Path.class).value();
        if (resource.isAnnotationPresent(Anonymous.class)) {
            return Optional.empty();
        }
        if (path.startsWith("/internal/")) {
            if (!serviceKey.matches(bearer(headers))) {
                throw new Problem(401, "This needs the service key.");
            }
        } else if (path.startsWith("/api/")) {
            admit(identify(request, headers), request, line, endpoint, path);
        } else {
            return detour(request, headers)
                    .map(page -> Response.status(303).header("Location", page).build());
        }
        return Optional.empty();
    }

    /** Where a browser is sent that may not see a page. */
    private Optional<String> detour(ContainerRequestContext request, HttpHeaders headers) {
        Optional<Grant> grant = sessions.find(headers)
                .flatMap(identity -> catalog.access(identity, null))
                .filter(found -> !found.expired());
        if (grant.isPresent()) {
            return grant.filter(Grant::belongsNowhere).map(stranger -> "/login/no-project");
        }
        URI asked = request.getUriInfo().getRequestUri();
        String next = asked.getRawPath() + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery());
        return Optional.of("/login?next=" + URLEncoder.encode(next, UTF_8));
    }

    private Identity identify(ContainerRequestContext request, HttpHeaders headers) {
        Optional<Identity> session =
                headers.getHeaderString("Authorization") == null ? sessions.find(headers) : Optional.empty();
        if (session.isEmpty()) {
            String bearer = bearer(headers);
            return singleSignOn.takes(bearer) ? singleSignOn.provider().bearerOf(bearer) : Identity.ofKey(bearer);
        }
        // A cookie goes along with other sites' requests too. All they may do with it is link to something that is
        // read.
        boolean ours = Requirement.reads(request.getMethod())
                ? origin.sent(headers) || "document".equals(headers.getHeaderString("Sec-Fetch-Dest"))
                : origin.sent(headers) && headers.getHeaderString("Rehearse-Dashboard") != null;
        if (!ours) {
            throw new Problem(403, "A signed-in browser's request must come from the dashboard.");
        }
        return session.get();
    }

    /** A link to a download can set no header. */
    private static @Nullable String askedProject(ContainerRequestContext request) {
        String named = request.getHeaderString("Rehearse-Project");
        return named != null ? named : request.getUriInfo().getQueryParameters().getFirst("project");
    }

    private void admit(
            Identity identity,
            ContainerRequestContext request,
            HttpServerRequest line,
            ResourceInfo endpoint,
            String declaredPath) {
        String asked = askedProject(request);
        Grant grant = rates.access(identity, asked, line).orElseThrow(() -> new Problem(401, "The key is not valid."));
        if (grant.expired()) {
            throw new Problem(401, "The key expired at " + grant.expiresAt() + ".");
        }
        if (grant.project() == null) {
            throw asked == null
                    ? new Problem(403, grant.actor() + " is not a member of any project. Ask a project's admin.")
                    : new Problem(404, "There is no project '" + Words.shorten(asked, 80) + "' for you.");
        }
        if (!Requirement.reads(request.getMethod()) && Change.isLogged(declaredPath, endpoint.getResourceMethod())) {
            change.begin(grant, request, endpoint.getResourceMethod(), declaredPath);
        }
        Requirement.of(endpoint.getResourceClass(), endpoint.getResourceMethod(), request.getMethod())
                .check(grant);
        caller.admit(identity, grant);
    }

    private static String bearer(HttpHeaders headers) {
        String header = headers.getHeaderString("Authorization");
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new Problem(401, "Send a key, as 'Authorization: Bearer KEY'.");
        }
        return header.substring(BEARER.length());
    }
}
