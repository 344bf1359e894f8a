package dev.pgduel.harness.link;

import java.util.List;
import dev.pgduel.api.Client;
import java.io.IOException;
import dev.pgduel.api.Database;

/** The life of a JVM that opens one client, and works with it as it is told. */
public final class ClientJvm {
 private ClientJvm() {}

 /** What is done with the open client. */
 public interface Work { void with(Client client, Order.Open open, Link link, Inbox inbox) throws IOException, InterruptedException; }

 public static void run(Work work) throws IOException, InterruptedException {
  Link link = Link.connect();
  Inbox inbox = new Inbox(link);
  Order.Open open = (Order.Open) inbox.take();
  Order.Route route = open.routes().get(0);
  try (Client client = open.load().open(Database.parse(route.url()), route.options())) {
   link.send(new Reply.Opened(ProcessHandle.current().pid(), List.of(client.setup())));
   work.with(client, open, link, inbox);
  } catch (RuntimeException e) { link.send(Reply.Failed.of(e)); inbox.take(); }
  System.exit(0);
 }
}
