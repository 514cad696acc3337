package dev.rehearse.results.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.text.Words;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.access.Anonymous;
import dev.rehearse.platform.access.Grant;
import dev.rehearse.platform.access.Identity;
import dev.rehearse.platform.access.OpenIdProvider;
import dev.rehearse.platform.access.OwnOrigin;
import dev.rehearse.platform.access.Rates;
import dev.rehearse.platform.access.Sessions;
import dev.rehearse.platform.access.SingleSignOn;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.outage.Unavailable;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/login")
@Anonymous
@RunOnVirtualThread
@Produces(MediaType.TEXT_HTML)
public class LoginResource {
    private final Catalog catalog;
    private final Rates rates;
    private final Sessions sessions;
    private final OwnOrigin origin;
    private final SingleSignOn singleSignOn;
    private final PendingLogins pending;
    private final Optional<String> contact;

    LoginResource(
            Catalog catalog,
            Rates rates,
            Sessions sessions,
            OwnOrigin origin,
            SingleSignOn singleSignOn,
            PendingLogins pending,
            Settings settings) {
        this.catalog = catalog;
        this.rates = rates;
        this.sessions = sessions;
        this.origin = origin;
        this.singleSignOn = singleSignOn;
        this.pending = pending;
        this.contact = settings.accessContact();
    }

    @GET
    @Operation(hidden = true)
    public String form(@RestQuery @DefaultValue("/") String next) {
        return page(next, null);
    }

    @POST
    @Operation(hidden = true)
    public Response signIn(
            @RestForm @DefaultValue("") String key,
            @RestForm @DefaultValue("/") String next,
            HttpHeaders headers,
            HttpServerRequest line) {
        requireOwnPage(headers);
        Identity identity = Identity.ofKey(key);
        Optional<Grant> grant = rates.access(identity, null, line);
        if (grant.isEmpty() || grant.get().expired()) {
            return refuse(401, next, grant.isEmpty() ? "That key is not valid." : "That key has expired.");
        }
        return redirect(onThisSite(next), sessions.start(identity, headers));
    }

    /** A link and not a form, since the content policy lets no form lead to another site. */
    @GET
    @Path("start")
    @Operation(hidden = true)
    public Response leaveForProvider(@RestQuery @DefaultValue("/") String next, HttpHeaders headers, UriInfo request) {
        if (!singleSignOn.offersLogin()) {
            return refuse(404, next, "Single sign-on is not set up here.");
        }
        OpenIdProvider.Attempt attempt = OpenIdProvider.Attempt.fresh(origin.resolve(request, "/login/callback"));
        return withProvider(
                next,
                provider -> redirect(
                        provider.loginPage(attempt).toString(), pending.keep(attempt, onThisSite(next), headers)));
    }

    @GET
    @Path("callback")
    @Operation(hidden = true)
    public Response returnFromProvider(
            @RestQuery @DefaultValue("") String state,
            @RestQuery @DefaultValue("") String code,
            @RestQuery @DefaultValue("no code") String error,
            HttpHeaders headers) {
        PendingLogins.Pending login = pending.find(state, headers).orElse(null);
        if (login == null || !singleSignOn.offersLogin()) {
            return refuse(
                    401,
                    "/",
                    "That sign-in took too long, or did not begin in this browser at this address. Try again.");
        }
        if (code.isBlank()) {
            return refuse(
                    401, login.next(), "The OpenID provider did not sign you in: " + Words.shorten(error, 80) + ".");
        }
        return withProvider(
                login.next(),
                provider -> redirect(
                        login.next(),
                        sessions.start(provider.redeem(login.attempt(), code), headers),
                        pending.drop(headers)));
    }

    @GET
    @Path("no-project")
    @Operation(hidden = true)
    public Response noProject(HttpHeaders headers) {
        return sessions.find(headers)
                .filter(person -> catalog.access(person, null)
                        .filter(Grant::belongsNowhere)
                        .isPresent())
                .map(person -> Response.ok(Pages.noProject(person.email(), person.subject(), contact.orElse(null))
                                .render())
                        .build())
                .orElseGet(() -> redirect("/"));
    }

    @POST
    @Path("end")
    @Operation(hidden = true)
    public Response signOut(HttpHeaders headers) {
        requireOwnPage(headers);
        return redirect("/login", sessions.end(headers));
    }

    private Response withProvider(String next, Function<OpenIdProvider, Response> step) {
        try {
            return step.apply(singleSignOn.provider());
        } catch (Problem refused) {
            return refuse(401, next, refused.getMessage());
        } catch (Unavailable outage) {
            Outages.note(outage);
            return refuse(503, next, "Single sign-on is not available just now. The platform's log has the cause.");
        }
    }

    private void requireOwnPage(HttpHeaders headers) {
        if (!origin.sent(headers)) {
            throw new Problem(403, "Sign in and out from Rehearse's own page.");
        }
    }

    private Response refuse(int status, String next, @Nullable String problem) {
        return Response.status(status)
                .type(MediaType.TEXT_HTML)
                .entity(page(next, problem))
                .build();
    }

    private String page(String next, @Nullable String problem) {
        return Pages.login(
                        next,
                        singleSignOn.offersLogin() ? "/login/start?next=" + URLEncoder.encode(next, UTF_8) : null,
                        problem)
                .render();
    }

    /** So that no link can send a person elsewhere after signing in. */
    private static String onThisSite(String next) {
        return next.matches("/(\\w[!-~]*|\\?[!-~]*)?") ? next : "/";
    }

    private static Response redirect(String address, NewCookie... cookies) {
        return Response.status(303).header("Location", address).cookie(cookies).build();
    }
}
