package dev.rehearse.simulation.live;

import dev.rehearse.platform.http.Problem;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.UriInfo;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Refuses a call with a made-up token before its body is read. */
@ApplicationScoped
public class TokenFilter {
    private final LiveRuns runs;

    TokenFilter(LiveRuns runs) {
        this.runs = runs;
    }

    @ServerRequestFilter
    void check(ResourceInfo endpoint, UriInfo address) {
        if (endpoint.getResourceClass() != LiveResource.class) {
            return;
        }
        String token = address.getPathParameters().getFirst("token");
        if (runs.find(token).isEmpty() && !runs.isGenuine(token)) {
            throw new Problem(401, "This is not the address of a run.");
        }
    }
}
