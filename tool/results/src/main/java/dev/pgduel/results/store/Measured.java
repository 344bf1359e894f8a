package dev.pgduel.results.store;

/** What the contenders of a run are, with everything about its result that depends on that. */
public enum Measured {
    DRIVERS(
            "script",
            "which driver is fastest here?",
            "every contender ran, and its replies were checked",
            true,
            false,
            true),
    SERVICES(
            "request",
            "your service",
            "every contender started, reached its database and answered",
            false,
            true,
            false);

    /** What one part of the workload's mix is called. */
    public final String partOfMix;

    /** The topic in the title of a report. */
    public final String topic;

    /** What a smoke test that has finished has shown. */
    public final String smokeTestShows;

    /** Whether pgduel chooses the settings of the contenders' drivers. */
    public final boolean takesSettings;

    /** Whether the measured pool serves a whole application, so that its size can be deployed. */
    public final boolean hasDeployablePool;

    /** Whether a lone contender gets a control, which then shows only the machine's noise. A second service takes minutes to warm. */
    public final boolean hasControlAlone;

    Measured(
            String partOfMix,
            String topic,
            String smokeTestShows,
            boolean takesSettings,
            boolean hasDeployablePool,
            boolean hasControlAlone) {
        this.partOfMix = partOfMix;
        this.topic = topic;
        this.smokeTestShows = smokeTestShows;
        this.takesSettings = takesSettings;
        this.hasDeployablePool = hasDeployablePool;
        this.hasControlAlone = hasControlAlone;
    }
}
