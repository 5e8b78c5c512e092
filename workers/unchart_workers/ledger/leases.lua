-- What workers do: hold a lease, claim jobs under it, and commit or lose them.

-- Takes back what a process claimed. With no `problem`, the job is not to blame.
-- Otherwise it gets a strike, or fails at once if the problem is `certain`.
local function release(worker, pid, problem, certain)
  local text = call('HGET', key('claims', worker), pid)
  if not text then return end
  call('HDEL', key('claims', worker), pid)
  call('SREM', key('long'), worker .. ':' .. pid)
  local claim = cjson.decode(text)
  local job = read(claim.job)
  if not is_running(job, claim.attempt) then return end
  if certain or (problem and call('HINCRBY', key('entry', job.id), 'strikes', 1) >= MAX_STRIKES) then
    return fail(job, problem)
  end
  if problem then revise(job) end
  set_status(job, 'queued')
  enqueue(job)
end

function ops.release(args)
  if args.token == nil or string.find(call('HGET', key('claims', args.worker), args.pid) or '', args.token, 1, true) then
    release(args.worker, args.pid, args.problem, args.certain)
  end
end

local function is_long(lane)
  return string.sub(lane, -5) == '_long'
end

local function take(queue)
  local job = read(call('ZPOPMIN', queue)[1])
  set_status(job, 'running')
  write(job, {attempts = (job.attempts or 0) + 1, started = now})
  call('HDEL', key('entry', job.id), 'progress')
  return with_spec(job)
end

-- Where an owner's next job is: errands, then single jobs, then batches in the order their files came.
-- Parts of another process's job come last, so they only use a process that the owner has no other work for.
local function next_lane(owner, room_for_long)
  local function first(lane)
    return (room_for_long or not is_long(lane)) and call('ZRANGE', key('queue', lane, owner), 0, 0)[1] or nil
  end
  for _, lane in ipairs({'errand', 'single', 'single_long'}) do
    if first(lane) then return lane end
  end
  local short, long = first('batch'), first('batch_long')
  return (long and (not short or long < short) and 'batch_long') or (short and 'batch') or (first('part') and 'part')
end

-- Owners take turns. Long jobs leave one process free for short ones, unless there is only one.
function ops.claim(args)
  local process = args.worker .. ':' .. args.pid
  release(args.worker, args.pid)
  call('ZREM', key('lingering'), process)
  if tonumber(call('HGET', key('slots'), args.worker) or 0) == 0 then return nil end
  call('SADD', key('ready'), args.worker)
  local room_for_long = call('SCARD', key('long')) < math.max(1, all_slots() - 1)
  for _, owner in ipairs(call('ZRANGE', key('waiting'), 0, -1)) do
    local lane = next_lane(owner, room_for_long)
    if lane then
      local long, turn = is_long(lane), call('HINCRBY', key('turns'), '', 1)
      local job = take(key('queue', lane, owner))
      call('HSET', key('turns'), owner, turn)
      call('ZADD', key('waiting'), turn, owner)
      local claim = {token = args.token, pid = args.pid, long = long, job = job.id, attempt = job.attempts}
      call('HSET', key('claims', args.worker), args.pid, cjson.encode(claim))
      if long then call('SADD', key('long'), process) end
      return job
    end
    if depth(LANES, owner) == 0 then call('ZREM', key('waiting'), owner) end
  end
  if args.linger then call('ZADD', key('lingering'), now + args.linger, process) end
end

-- The job, if this very run still has it. A rebuilt Redis may give an attempt's number out again, but not its start.
local function held(args)
  local job = read(args.id)
  if is_running(job, args.attempt) and tonumber(job.started) == args.started then return job end
end

function ops.holds(args)
  local job = held(args)
  if job and args.progress then write(job, {progress = args.progress}) end
  return job ~= nil
end

-- The job's input is now in the store, and its kind of lane is known. It queues again, for a time limit of its own.
function ops.fetched(args)
  local job = held(args)
  if not job then return call('EXISTS', key('entry', args.id)) == 1 end
  call('HDEL', key('entry', job.id), 'url')
  if args.long and not is_long(job.lane) then write(job, {lane = job.lane .. '_long'}) end
  set_status(job, 'queued')
  revise(job)
  enqueue(job)
  return true
end

-- The store has failed this job, in a way that waiting may never mend.
function ops.stumble(args)
  local job = held(args)
  if job and call('HINCRBY', key('entry', job.id), 'strikes', 1) >= MAX_STRIKES then fail(job, args.problem) end
end

-- True if this attempt's record is the job's result. Safe to repeat.
function ops.commit(args)
  local job = held(args)
  if not job then return tonumber(call('HGET', key('entry', args.id), 'record')) == args.attempt end
  write(job, {record = args.attempt, charts = args.charts, confidence = args.confidence})
  call('HDEL', key('entry', job.id), 'spec', 'progress')
  for name, amount in pairs(args.metrics) do call('HINCRBYFLOAT', key('metrics'), name, amount) end
  finish(job, args.status, args.code)
  return true
end

function ops.claims(args)
  local claims = call('HVALS', key('claims', args.worker))
  for i, text in ipairs(claims) do
    claims[i] = cjson.decode(text)
    claims[i].wanted = is_running(read(claims[i].job), claims[i].attempt)
  end
  return claims
end

-- A worker that offers no slots had been told to stop, so its death is no job's fault.
function ops.leave(args)
  local problem = call('HGET', key('slots'), args.worker) ~= '0' and args.problem or nil
  for _, pid in ipairs(call('HKEYS', key('claims', args.worker))) do release(args.worker, pid, problem) end
  call('ZREM', key('workers'), args.worker)
  call('HDEL', key('slots'), args.worker)
  call('SREM', key('ready'), args.worker)
end

-- Renews this worker's lease, takes back the jobs of dead workers, and returns how many wakes to send.
function ops.heartbeat(args)
  call('ZADD', key('workers'), now + args.lease, args.worker)
  call('HSET', key('slots'), args.worker, args.slots)
  if args.sweep then
    for _, dead in ipairs(call('ZRANGEBYSCORE', key('workers'), 0, now)) do
      ops.leave({worker = dead, problem = args.problem})
    end
  end
  local idle = args.slots - call('HLEN', key('claims', args.worker))
  local unproven = 1 - call('SISMEMBER', key('ready'), args.worker)
  return wakes(math.min(idle, math.max(unproven, depth(LANES))))
end
