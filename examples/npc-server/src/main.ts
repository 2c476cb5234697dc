import { Server } from '@colyseus/core';
import { readConfig } from './config.js';
import { causeOf, connectBackend, Host, Keeper, Shutdown, ZONE_ROOM } from './hosting/index.js';
import { Edge } from './http/edge.js';
import { ZoneRoom } from './rooms/zone-room.js';

const shutdown = new Shutdown();
try {
  const config = readConfig(process.env);
  const { store, serverOptions } = await connectBackend(config, (error) => shutdown.fail(error.message));
  const host = new Host(config);
  const keeper = new Keeper(host, store);
  const edge = new Edge();
  const server = new Server({
    ...serverOptions,
    transport: edge.transport,
    greet: false,
    gracefullyShutdown: false,
    logger: { ...console, debug() {} },
  });
  server.define(ZONE_ROOM, ZoneRoom, { host }).filterBy(['zone']);

  shutdown.save = async () => {
    await keeper.stop();
    await store.close();
    if (host.droppedChanges) throw new Error('Some zones were closed without their last save');
  };
  shutdown.leave = () => server.gracefullyShutdown(false);

  await edge.listen(server, host);
  keeper.start();
  console.log(
    `Listening on ${config.host}:${config.port}, saving to ${config.redisUrl ? 'Redis' : config.saveDir}`,
  );
} catch (error) {
  shutdown.fail(causeOf(error));
}
