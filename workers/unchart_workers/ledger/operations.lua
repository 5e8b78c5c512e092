-- Webhook deliveries and the figures for monitoring. This file ends the script.

-- A delivery is leased, so another gateway repeats it if this one dies.
function ops.due_hooks(args)
  local entries = call('ZRANGEBYSCORE', key('hooks'), 0, now, 'LIMIT', 0, args.limit)
  for i, id in ipairs(entries) do
    call('ZADD', key('hooks'), now + args.lease, id)
    call('HINCRBY', key('entry', id), 'deliveries', 1)
    entries[i] = read(id)
  end
  return entries
end

function ops.settle_hook(args)
  if args.retry_in then
    call('ZADD', key('hooks'), 'XX', now + args.retry_in, args.id)
  else
    call('ZREM', key('hooks'), args.id)
  end
end

function ops.secret(args)
  call('HSETNX', key('secrets'), args.owner, args.candidate)
  return call('HGET', key('secrets'), args.owner)
end

function ops.stats()
  local stats = {slots = 0, running = 0, webhooks = call('ZCARD', key('hooks')), lanes = {}, counters = {}}
  stats.workers = call('ZRANGEBYSCORE', key('workers'), now, '+inf')
  for _, worker in ipairs(stats.workers) do
    stats.slots = stats.slots + call('SISMEMBER', key('ready'), worker) * call('HGET', key('slots'), worker)
    stats.running = stats.running + call('HLEN', key('claims', worker))
  end
  for _, lane in ipairs(LANES) do
    local since = call('ZRANGE', key('queue', lane), 0, 0, 'WITHSCORES')[2] or now
    stats.lanes[lane] = {depth = depth({lane}), age = math.max(0, now - since) / 1000}
  end
  local flat = call('HGETALL', key('metrics'))
  for i = 1, #flat, 2 do stats.counters[flat[i]] = tonumber(flat[i + 1]) end
  return stats
end

local answer = ops[ARGV[1]](cjson.decode(ARGV[2]))
return cjson.encode(answer == nil and cjson.null or answer)
