-- The way of entries to the store as cards, and their way back into an empty Redis.

-- Those of `ids` that are ahead of their cards, and whether all of them exist.
function ops.unsaved(args)
  local entries, present = {}, true
  for _, id in ipairs(args.ids) do
    if call('ZSCORE', key('unsaved'), id) then entries[#entries + 1] = read(id) end
    present = present and call('EXISTS', key('entry', id)) == 1
  end
  return {entries = entries, present = present}
end

function ops.overdue(args)
  return call('ZRANGEBYSCORE', key('unsaved'), 0, now - args.age, 'LIMIT', 0, args.limit)
end

-- Returns the entries that were erased while their cards were written.
function ops.saved(args)
  local gone = {}
  for id, revision in pairs(args.revisions) do
    local latest, record = unpack(call('HMGET', key('entry', id), 'revision', 'record'))
    if not latest then
      gone[#gone + 1] = id
    elseif tonumber(latest) == revision then
      call('HSET', key('entry', id), 'saved', revision)
      call('ZREM', key('unsaved'), id)
      if record then announce(id) end
    end
  end
  return gone
end

local function load(entry)
  -- Two entries share a key only if the earlier one's acceptance never reached its caller, who then tried again.
  local earlier = entry.once and call('GET', key('once', entry.once))
  if earlier and not read(earlier).finished then erase(read(earlier), 'repeated') end
  if entry.once then call('SET', key('once', entry.once), entry.id) end
  call('ZADD', key(entry.kind == 'batch' and 'batches' or 'list', entry.owner), 0, entry.id)
  if entry.revision ~= entry.saved then call('ZADD', key('unsaved'), 0, entry.id) end
  if entry.kind == 'batch' then return end
  if entry.batch then call('HINCRBY', key('entry', entry.batch), entry.status, 1) end
  if not entry.finished then return enqueue(entry) end
  count_ending(entry)
  if entry.batch then call('ZADD', key('done', entry.batch), entry.place, entry.id) else schedule(entry) end
end

-- Entries come in id order, so a batch before its jobs. Safe to repeat.
function ops.load(args)
  for _, fields in ipairs(args.entries) do
    local id = fields.id
    fields.id = nil
    if call('EXISTS', key('entry', id)) == 0 then
      local entry = {id = id}
      write(entry, fields)
      load(entry)
    end
  end
end

-- Comes after all of a batch's jobs. Those that have no card were deleted.
function ops.load_batch(args)
  local batch = read(args.id)
  if not batch then return end
  for _, id in ipairs(members(batch)) do
    if call('EXISTS', key('entry', id)) == 0 then call('ZADD', key('done', batch.id), 0, id) end
  end
  if batch.queued then call('HDEL', key('entry', batch.id), 'finished') end
  close_if_done(batch.id)
end

-- While Redis is being filled, `store` holds a token of the one who fills it, under a lease.
function ops.keep_filling(args)
  call('PEXPIRE', key('store'), args.lease)
end

function ops.pair(args)
  call('SET', key('store'), args.store)
end
