package dev.rehearse.platform.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import dev.rehearse.platform.access.Grant;
import jakarta.enterprise.context.RequestScoped;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.lang.reflect.Method;
import java.util.UUID;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The current request's entry in the audit log. It is written before the endpoint runs, so no change goes unlogged even
 * if the process dies. An endpoint need do nothing: the {@code name} or {@code id} in its answer is the target.
 */
@RequestScoped
public class Change {
    static final String BEGUN = Change.class.getName();

    /** They come by the thousand, and change no definition. */
    private static final Pattern TRAFFIC = Pattern.compile("/api/v1/(screenshots|(evaluate|otlp|live)(/.*)?)");

    private final AuditLog log;
    private long entry;
    private @Nullable UUID project;
    private @Nullable String target;

    Change(AuditLog log) {
        this.log = log;
    }

    public static boolean isLogged(String declaredPath, Method endpoint) {
        return !TRAFFIC.matcher(declaredPath).matches() && !endpoint.isAnnotationPresent(ChangesNothing.class);
    }

    public void begin(Grant grant, ContainerRequestContext request, Method endpoint, String declaredPath) {
        Operation described = endpoint.getAnnotation(Operation.class);
        // The project that the platform's key happens to act in must not learn of the others.
        boolean aboveProjects = grant.everyProject() && declaredPath.matches("/api/v1/(projects|operations.*)");
        entry = log.open(
                aboveProjects ? null : grant.project(),
                grant,
                described == null ? endpoint.getName() : described.summary(),
                request.getMethod() + " "
                        + Words.shorten(request.getUriInfo().getRequestUri().getRawPath(), 300));
        request.setProperty(BEGUN, true);
    }

    /** Says what was changed, better than the path or the answer can. It must hold no secret. */
    public void concerns(String what) {
        target = what;
    }

    public void belongsTo(UUID changedProject) {
        project = changedProject;
    }

    void end(int status, @Nullable Object answer) {
        if (target == null && answer instanceof Record) {
            JsonNode fields = Json.tree(answer);
            target = fields.path(fields.hasNonNull("name") ? "name" : "id").textValue();
        }
        log.close(entry, project, target, status);
    }
}
