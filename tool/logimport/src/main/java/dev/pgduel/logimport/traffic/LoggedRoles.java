package dev.pgduel.logimport.traffic;

import java.util.ArrayList;
import java.util.List;

/** Makes calls run as the role that was logged in, so that row-level security shows them the rows that the service saw. */
public final class LoggedRoles {
    private LoggedRoles() {}

    /** Each call first takes its logged role. Where it gave up a role in the log, it goes back to that one. */
    public static List<Call> takenBy(List<Call> calls) {
        Templates templates = new Templates();
        return calls.stream().map(call -> takenBy(call, templates)).toList();
    }

    private static Call takenBy(Call call, Templates templates) {
        SettingChange login = new SettingChange(SettingChange.ROLE, call.user(), true);
        List<Call.Sent> sent = new ArrayList<>();
        for (Call.Sent each : call.statements()) {
            List<SettingChange> changes = each.shape().isSetting() ? SettingChange.of(each.logged()) : List.of();
            List<SettingChange> withLogin = changes.stream()
                    .map(change -> change.givesUpRole() ? login : change)
                    .toList();
            sent.add(
                    withLogin.equals(changes)
                            ? each
                            : new Call.Sent(SettingChange.asLocal(withLogin, templates), each.pause()));
        }
        sent.add(Call.firstQuery(sent), new Call.Sent(SettingChange.asLocal(List.of(login), templates), 0));
        return call.with(sent).inTransaction("begin");
    }
}
