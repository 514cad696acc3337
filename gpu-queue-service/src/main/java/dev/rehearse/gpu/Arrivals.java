package dev.rehearse.gpu;

import dev.rehearse.gpu.baseline.Baselines;
import dev.rehearse.gpu.queue.Admission;
import dev.rehearse.gpu.queue.Jobs;
import dev.rehearse.gpu.queue.Rulings;
import dev.rehearse.platform.message.Intake;
import dev.rehearse.platform.message.Message;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Singleton;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Takes from Kafka the runs that the judge has passed on, and what calls them off. */
@Singleton
public class Arrivals {
    private final Intake intake;
    private final Admission admission;
    private final Jobs jobs;
    private final Rulings rulings;
    private final Baselines baselines;

    Arrivals(Intake intake, Admission admission, Jobs jobs, Rulings rulings, Baselines baselines) {
        this.intake = intake;
        this.admission = admission;
        this.jobs = jobs;
        this.rulings = rulings;
        this.baselines = baselines;
    }

    @Incoming("gpu-in")
    @Blocking
    void receive(ConsumerRecords<String, byte[]> records) throws InterruptedException {
        intake.take(records, deliveries -> deliveries.forEach(delivery -> take(delivery.message())));
    }

    private void take(Message message) {
        switch (message) {
            case Message.ScreenshotsDue due -> admission.admit(due, null);
            case Message.ScreenshotsUnwanted unwanted -> jobs.withdraw(unwanted.project(), unwanted.id());
            case Message.BatchCancelled cancelled ->
                jobs.openIn(cancelled.project(), cancelled.batch()).forEach(rulings::cancel);
            case Message.RunsDeleted deleted -> jobs.forget(deleted.project(), deleted.runs());
            case Message.ProjectRemoved removed -> {
                jobs.removeProject(removed.project());
                baselines.removeProject(removed.project());
            }
            default -> {}
        }
    }
}
