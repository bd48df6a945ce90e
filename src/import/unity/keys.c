// Finds the serialized fields of a system and its renderer that no code read.
#include "import/unity/unity.h"

#include <math.h>

// Unity saves every field. Those that are not listed here have a default of 0.
static const fleck_key_default defaults[] = {
    {"m_MaxParticleSize", 0.5},
    {"m_NormalDirection", 1},
    {"m_AllowRoll", 1},
    {"m_RotateWithStretchDirection", 1},
    {"m_MeshWeighting", 1},
    {"m_UseMeshColors", 1},
    {"uvChannelMask", -1},
    {"octaveMultiplier", 0.5},
    {"octaveScale", 2},
    {"dieWithParticles", 1},
    {"textureScale", 1},
    {"collidesWith", 4294967295.0},
    {"collidesWithDynamic", 1},
    {"influenceMask", 4294967295.0},
    {"speed", 1},
    {NULL, 0},
};

// A MinMaxCurve is its constant; as anything else it is no default.
static bool as_constant(const fleck_node *object, double *number)
{
    const char *state = fleck_node_text(fleck_node_find(object, "minMaxState"), NULL);
    if (!state)
        return false;

    const char *scalar = fleck_node_text(fleck_node_find(object, "scalar"), "");
    if (*state != '0' || !fleck_parse_number_leniently(scalar, number))
        *number = NAN;
    return true;
}

static const fleck_key_rules unity_keys = {
    .ignored =
        // How the file is put together, and the editor's state.
    "serializedVersion m_ObjectHideFlags m_GameObject m_Prefab* m_CorrespondingSourceObject "
    "m_Selected* m_SortingLayerID "
    // How the game starts, stops, times, seeds and culls the system.
    "playOnAwake stopAction useUnscaledTime cullingMode autoRandomSeed randomSeed "
    "useRigidbodyForVelocity emitterVelocityMode gravitySource collisionMessages "
    // How finely or by which means it is computed and drawn.
    "minVertexDistance maxCollisionShapes voxelSize m_EnableGPUInstancing m_VertexStreams "
    "m_UseCustomVertexStreams m_UseCustomTrailVertexStreams "
    "m_TrailVertexStreams m_DynamicOccludee m_SmallMeshCulling m_MotionVectors m_StaticBatch* "
    "m_RayTrac* m_RendererPriority m_RenderingLayerMask m_MeshLod* m_ForceMeshLod "
    // Lighting by the scene.
    "m_ReceiveShadows m_ReceiveGI m_ShadowBias shadowBias generateLightingData "
    "m_StaticShadowCaster "
    "m_Light* m_UseLightProbes m_ReflectionProbeUsage m_ProbeAnchor m_ScaleInLightmap "
    "m_PreserveUVs "
    "m_IgnoreNormalsForChartDetection m_ImportantGI m_StitchLightmapSeams m_MinimumChartSize "
    "m_AutoUV* m_GlobalIlluminationMeshLod",
    .defaults = defaults,
    .zero_is_default = true,
    .as_number = as_constant};

void fleck_unity_warn_of_unread(const unity_system *file)
{
    // A module that is off is saved in full. One that is on and was never asked for gets one
    // warning.
    fleck_importer *importer = file->importer;
    for (int i = 0; i < fleck_node_count(file->system); i++) {
        const fleck_node *module = fleck_node_child(file->system, i);
        if (!fleck_node_find(module, "enabled"))
            continue;

        bool enabled = fleck_setting_flag(importer, module, "enabled", false);
        bool known = fleck_setting_was_read(importer, module);
        if (enabled && !known)
            fleck_import_warn(importer, fleck_node_key(module), FLECK_LEFT_OUT);
        if (!enabled || !known)
            fleck_setting_skip(importer, module, "*");
    }

    fleck_warn_of_unread(importer, file->system, "", &unity_keys);
    fleck_warn_of_unread(importer, file->renderer, "", &unity_keys);
}
